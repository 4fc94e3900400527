name: collins
_target_: silencer.datasets.load_dataset
