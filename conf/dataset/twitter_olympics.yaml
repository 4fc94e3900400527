name: twitter_olympics
_target_: silencer.datasets.load_dataset
