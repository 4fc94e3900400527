name: football
_target_: silencer.datasets.load_dataset
model:
  layers: [64]
