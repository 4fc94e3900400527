# @package _global_
# Table IV and Figures 2 (d), 6 and 7: the Q-attack. auto, leiden and spectral are not in the paper.
defaults:
  - override /noise: qattack
  - override /tuning: optuna

tracking:
  experiment: table4

tuning:
  n_trials: ${oc.select:plan.fewer_trials.${method.label},20}
  n_seeds: 4

plan:
  fewer_trials: {rcd_ga: 6}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: karate,football,polbooks
      seed: range(10)
      method: nmf,dnmf,ne,nd,danmf,edmot,rcd_ga,rcd_se,silencer,leiden,spectral,auto
