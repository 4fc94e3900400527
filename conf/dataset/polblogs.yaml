name: polblogs
_target_: silencer.datasets.load_dataset
