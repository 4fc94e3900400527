# @package _global_
# Planted and real groups that overlap, as they come and with a quarter more false edges.
tracking:
  experiment: overlap

k: null

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: overlapping_1,overlapping,overlapping_4,ego348,ego686,ego1912,collins,krogan
      noise: none,add
      seed: range(3)
      method: auto,leiden,infomap,slpa
