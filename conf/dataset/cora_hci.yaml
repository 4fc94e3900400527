name: cora_hci
_target_: silencer.datasets.load_dataset
