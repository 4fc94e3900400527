name: danmf
_target_: silencer.paper.models.DeepNMF
