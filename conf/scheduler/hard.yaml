name: hard
_target_: silencer.schedulers.Hard
