name: cora_metattack
_target_: silencer.datasets.load_dataset
