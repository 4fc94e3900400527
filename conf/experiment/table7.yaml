# @package _global_
# Table VII: shallow Silencer under mixed noise that starts from the Q-attack.
defaults:
  - override /noise: mixed_qattack
  - override /tuning: optuna

tracking:
  experiment: table7

tuning:
  n_seeds: 2

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: karate,football,polbooks
      seed: range(10)
      method: nmf,silencer_nmf
