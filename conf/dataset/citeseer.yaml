name: citeseer
_target_: silencer.datasets.load_dataset
