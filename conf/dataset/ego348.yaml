name: ego348
_target_: silencer.datasets.load_dataset
