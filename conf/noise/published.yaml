name: published
_target_: silencer.noise.random.PublishedFlips
p: ${default:}
