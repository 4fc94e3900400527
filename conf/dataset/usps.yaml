name: usps
_target_: silencer.datasets.load_dataset
