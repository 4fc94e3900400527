name: dip
_target_: silencer.datasets.load_dataset
