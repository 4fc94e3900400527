name: nmf
_target_: silencer.models.ShallowNMF
