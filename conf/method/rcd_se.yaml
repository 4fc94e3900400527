label: rcd_se
_target_: silencer.baselines.rcd_se.RCDSE
beta_a: ${default:}
samples: ${default:}
search: ${default:}
warm_sweeps: ${default:}
detector:
  label: danmf
  _target_: silencer.baselines.danmf.DANMF
  model: ${model}
space:
  model:
    lam: {low: 0.001, high: 1.0, log: true, grid: [0.001, 0.01, 0.1, 1.0]}
    pretraining: {choices: [spectral, plain, autoencoder]}
    readout: {choices: [u, v]}
  method:
    beta_a: {low: 0.01, high: 1.0, log: true, grid: [0.01, 0.1, 1.0]}
