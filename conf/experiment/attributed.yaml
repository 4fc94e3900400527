# @package _global_
# The four networks that have words: auto with and without them, and the two rivals that use them.
# The rivals are tuned on the classes for each network and noise, and auto has nothing to tune.
# Add `k=null method=auto` for the runs in which k is not given.
defaults:
  - override /tuning: grid

tracking:
  experiment: attributed

tuning:
  objective: ari
  n_seeds: 2

plan:
  skip:
    - {attributes: false, method.label: [kmeans, smoothed_kmeans]}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: cora,citeseer,pubmed,blogcatalog
      noise: none,add,add_100,rewire
      seed: range(3)
      method: kmeans,smoothed_kmeans,auto
      attributes: false,true
