name: ego686
_target_: silencer.datasets.load_dataset
