label: nmf
_target_: silencer.baselines.nmf.NMF
model: ${model}
space:
  model:
    pretraining: {choices: [spectral, plain, autoencoder]}
    readout: {choices: [u, v]}
