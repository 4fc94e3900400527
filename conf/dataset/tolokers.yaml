name: tolokers
_target_: silencer.datasets.load_dataset
