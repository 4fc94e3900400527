name: remove
_target_: silencer.noise.random.Remove
share: ${default:}
