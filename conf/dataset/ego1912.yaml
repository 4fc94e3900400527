name: ego1912
_target_: silencer.datasets.load_dataset
