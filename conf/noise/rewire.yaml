name: rewire
_target_: silencer.noise.random.Rewire
share: ${default:}
