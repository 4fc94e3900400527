name: news5
_target_: silencer.datasets.load_dataset
