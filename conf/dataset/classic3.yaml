name: classic3
_target_: silencer.datasets.load_dataset
