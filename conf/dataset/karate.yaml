name: karate
_target_: silencer.datasets.load_dataset
model:
  layers: [16]
