name: random
_target_: silencer.noise.random.RandomFlips
p: ${default:}
