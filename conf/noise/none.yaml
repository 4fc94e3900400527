name: none
_target_: silencer.noise.random.NoNoise
