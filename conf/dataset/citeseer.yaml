name: citeseer
_target_: silencer.datasets.load_dataset
model:
  lam: 0.1
