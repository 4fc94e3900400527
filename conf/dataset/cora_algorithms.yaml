name: cora_algorithms
_target_: silencer.datasets.load_dataset
