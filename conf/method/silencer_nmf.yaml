defaults:
  - silencer
  - _self_
label: silencer_nmf
_target_: silencer.paper.loop.ShallowSilencing
