name: nmf
_target_: silencer.paper.models.ShallowNMF
