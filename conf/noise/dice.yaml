name: dice
_target_: silencer.noise.dice.Dice
share: ${default:}
