# @package _global_
# Figures 3-5. Each point is [lam, eta]: lam varies at eta = 1.5, and eta at lam = 0.01.
defaults:
  - override /noise: published

tracking:
  experiment: sensitivity

model:
  lam: ${plan.point.0}
scheduler:
  eta: ${plan.point.1}

plan:
  point: [0.01, 1.5]
  skip:
    - {dataset.name: pubmed, noise.p: 0.01}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: email,cora,pubmed
      noise.p: 0,0.005,0.01
      seed: range(3)
      plan.point: >-
        [0.001,1.5], [0.1,1.5], [1,1.5],
        [0.01,1.05], [0.01,1.1], [0.01,1.25], [0.01,1.5], [0.01,1.75], [0.01,2.05]
