label: leiden
_target_: silencer.baselines.leiden.Leiden
resolution: ${default:}
passes: ${default:}
