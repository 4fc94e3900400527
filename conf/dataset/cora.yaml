name: cora
_target_: silencer.datasets.load_dataset
model:
  layers: [256, 64]
