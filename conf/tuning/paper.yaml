# @package _global_
# The faithful methods: the paper's random starts, labels from U, and EdMot with Louvain's modules.
# Only λ, η and RCD's budgets are tuned. Leiden and spectral clustering keep their defaults.
tuning:
  name: optuna
  sampler: optuna
  fixed: [model.pretraining, model.readout, method.modules, method.resolution, method.regularisation]

model:
  pretraining: ${oc.select:plan.starts.${dataset.name},plain}

plan:
  edmot_modules: louvain
  starts: {email: autoencoder, karate: autoencoder, football: autoencoder, polbooks: autoencoder}
