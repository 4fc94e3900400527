name: danmf
_target_: silencer.models.DeepNMF
