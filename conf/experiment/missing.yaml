# @package _global_
# A tenth of the edges is removed, and as many pairs are suggested. With remove_add, the graph also
# has a quarter more false edges.
defaults:
  - override /noise: remove

tracking:
  experiment: missing

k: null
noise:
  share: 0.1

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: football,polblogs,email,cora,citeseer,collins,krogan,digits,twitter_olympics,cstr
      noise: remove,remove_add
      seed: range(3)
      method: auto,adamic_adar,resource_allocation,three_steps,svd
