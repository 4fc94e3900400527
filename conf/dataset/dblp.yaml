name: dblp
_target_: silencer.datasets.load_dataset
