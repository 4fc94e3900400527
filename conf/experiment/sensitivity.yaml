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
        [0.001,1.5], [0.1,1.5], [1,1.5], [0.01,1.05], [0.01,1.1], [0.01,1.15], [0.01,1.2],
        [0.01,1.25], [0.01,1.3], [0.01,1.35], [0.01,1.4], [0.01,1.45], [0.01,1.5], [0.01,1.55],
        [0.01,1.6], [0.01,1.65], [0.01,1.7], [0.01,1.75], [0.01,1.8], [0.01,1.85], [0.01,1.9],
        [0.01,1.95], [0.01,2], [0.01,2.05]
