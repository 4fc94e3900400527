label: spectral
_target_: silencer.baselines.spectral.Spectral
regularisation: ${default:}
restarts: ${default:}
space:
  method:
    regularisation: {low: 0.01, high: 10.0, log: true, grid: [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0]}
