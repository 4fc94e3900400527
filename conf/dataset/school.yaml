name: school
_target_: silencer.datasets.load_dataset
