name: soft
_target_: silencer.schedulers.Soft
