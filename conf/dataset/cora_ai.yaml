name: cora_ai
_target_: silencer.datasets.load_dataset
