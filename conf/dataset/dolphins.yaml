name: dolphins
_target_: silencer.datasets.load_dataset
