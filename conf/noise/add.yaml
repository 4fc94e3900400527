name: add
_target_: silencer.noise.random.Add
share: ${default:}
of: ${default:}
