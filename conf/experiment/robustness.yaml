# @package _global_
# The nine named networks under four conditions, with k given and not. Nothing is tuned.
tracking:
  experiment: robustness

plan:
  skip:
    - {k: null, method.label: [silencer, spectral, auto_unsilenced]}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: karate,dolphins,polbooks,football,email,polblogs,cora,citeseer,pubmed
      noise: none,add,add_100,rewire
      seed: range(5)
      k: classes,null
      method: silencer,spectral,leiden,auto_unsilenced,auto
