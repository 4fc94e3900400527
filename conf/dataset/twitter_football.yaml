name: twitter_football
_target_: silencer.datasets.load_dataset
