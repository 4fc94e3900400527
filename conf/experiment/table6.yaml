# @package _global_
# Table VI: shallow Silencer under mixed noise that starts from the tables' random noise.
defaults:
  - override /noise: mixed_random
  - override /tuning: optuna

tracking:
  experiment: table6

noise:
  first:
    name: published
    _target_: silencer.noise.random.PublishedFlips

tuning:
  n_seeds: 2

plan:
  skip:
    - {dataset.name: pubmed, noise.p: 0.01}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: email,cora,pubmed
      noise.p: 0,0.005,0.01
      seed: range(10)
      method: nmf,silencer_nmf
