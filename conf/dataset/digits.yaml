name: digits
_target_: silencer.datasets.load_dataset
