name: cstr
_target_: silencer.datasets.load_dataset
