name: krogan
_target_: silencer.datasets.load_dataset
