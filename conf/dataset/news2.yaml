name: news2
_target_: silencer.datasets.load_dataset
