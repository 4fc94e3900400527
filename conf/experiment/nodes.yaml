# @package _global_
# False nodes of four kinds, and dropped nodes. The four simple indices rank the nodes, and their
# communities are Leiden's. k is not given, and nothing is tuned.
tracking:
  experiment: nodes

k: null

plan:
  skip:
    - {noise.name: [none, drop_nodes], method.label: [clustering, participation, scan]}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: football,polblogs,cora,krogan,email,digits,twitter_olympics,lastfm
      noise: none,spam,spam_degree,sticky,farm,drop_nodes
      seed: range(3)
      method: degree,clustering,participation,scan,auto
