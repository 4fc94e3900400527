# The label follows what really runs: silencer_nmf for model=nmf, danmf for scheduler=none.
label: silencer
_target_: silencer.paper.loop.Silencing
model: ${model}
scheduler: ${scheduler}
space:
  model:
    lam: {low: 0.001, high: 1.0, log: true, grid: [0.001, 0.01, 0.1, 1.0]}
    pretraining: {choices: [spectral, plain, autoencoder]}
    readout: {choices: [u, v]}
  scheduler:
    eta:
      low: 1.001
      high: 2.05
      grid: [1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.35, 1.4, 1.45, 1.5, 1.55,
             1.6, 1.65, 1.7, 1.75, 1.8, 1.85, 1.9, 1.95, 2.0, 2.05]
