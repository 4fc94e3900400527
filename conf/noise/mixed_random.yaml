name: mixed_random
_target_: silencer.noise.mixed.Mixed
rank: ${k}
p: ${default:first}
first:
  name: random
  _target_: silencer.noise.random.RandomFlips
  p: ${..p}
