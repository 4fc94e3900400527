label: edmot
_target_: silencer.baselines.edmot.EdMot
components: ${default:}
modules: ${oc.select:plan.edmot_modules,${default:}}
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
    modules: {choices: [spectral, louvain]}
