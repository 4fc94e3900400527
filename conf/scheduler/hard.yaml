name: hard
_target_: silencer.paper.schedulers.Hard
