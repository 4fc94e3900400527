# @package _global_
# Table III: decoder and encoder errors on Email.
defaults:
  - override /dataset: email
  - override /noise: published
  - override /tuning: optuna

tracking:
  experiment: table3

tuning:
  n_seeds: 2
  noise: {p: 0.005}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      noise.p: 0,0.005,0.01
      seed: range(10)
      method: silencer,danmf,dnmf
