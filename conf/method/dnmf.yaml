label: dnmf
_target_: silencer.baselines.dnmf.DNMF
model: ${model}
space:
  model:
    lam: {low: 0.001, high: 1.0, log: true, grid: [0.001, 0.01, 0.1, 1.0]}
    pretraining: {choices: [spectral, plain, autoencoder]}
    readout: {choices: [u, v]}
