name: internet
_target_: silencer.datasets.load_dataset
