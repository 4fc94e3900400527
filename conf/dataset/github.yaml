name: github
_target_: silencer.datasets.load_dataset
