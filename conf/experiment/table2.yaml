# @package _global_
# Table II and Figure 2 (a-c): random noise. auto, leiden and spectral are not in the paper.
defaults:
  - override /noise: published
  - override /tuning: optuna

tracking:
  experiment: table2

tuning:
  n_trials: ${oc.select:plan.fewer_trials.${dataset.name}.${method.label},20}
  n_seeds: ${oc.select:plan.fewer_seeds.${dataset.name}.${method.label},2}

plan:
  fewer_trials:
    email: {rcd_ga: 6, rcd_se: 6}
    cora: {rcd_ga: 6, rcd_se: 6}
    pubmed: {nd: 6, ne: 6, edmot: 6, rcd_se: 6}
  fewer_seeds:
    pubmed: {nd: 1, ne: 1, edmot: 1, rcd_se: 1}
  skip:
    - {dataset.name: pubmed, noise.p: 0.01}
    - {dataset.name: pubmed, method.label: rcd_ga}
    - {dataset.name: pubmed, method.label: [nd, ne, edmot, rcd_se], seed: [3, 4, 5, 6, 7, 8, 9]}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: email,cora,pubmed
      noise.p: 0,0.005,0.01
      seed: range(10)
      method: nmf,dranmf,danmf,ne,nd,edmot,rcd_ga,rcd_se,silencer,leiden,spectral,auto
