name: pubmed
_target_: silencer.datasets.load_dataset
model:
  layers: [512, 64]
