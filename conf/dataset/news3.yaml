name: news3
_target_: silencer.datasets.load_dataset
