label: spectral
_target_: silencer.baselines.spectral.Spectral
regularisation: ${default:}
restarts: ${default:}
