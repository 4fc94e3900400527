# @package _global_
# Table V: the gain in modularity on random graphs, which are also tuned on modularity.
defaults:
  - override /noise: published
  - override /tuning: optuna

tracking:
  experiment: table5

tuning:
  n_seeds: 2
  noise: {p: 0.005}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: er,ws,ba
      noise.p: 0,0.005,0.01
      seed: range(10)
      method: danmf,silencer
