name: blogcatalog
_target_: silencer.datasets.load_dataset
