name: cora_networking
_target_: silencer.datasets.load_dataset
