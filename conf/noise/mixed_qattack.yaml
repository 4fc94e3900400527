defaults:
  - qattack@first
  - _self_
name: mixed_qattack
_target_: silencer.noise.mixed.Mixed
rank: ${k}
share: ${default:first}
first:
  share: ${..share}
