label: auto
_target_: silencer.auto.Auto
silence: ${default:}
level: ${default:}
