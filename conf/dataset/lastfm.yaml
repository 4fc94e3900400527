name: lastfm
_target_: silencer.datasets.load_dataset
