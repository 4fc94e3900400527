name: soft
_target_: silencer.paper.schedulers.Soft
