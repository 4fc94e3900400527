# @package _global_
# Two two-mode and two directed networks, as they come and with a quarter more edges, which keep to
# the sides or are single arcs. k is not given, and nothing is tuned.
tracking:
  experiment: kinds

k: null

plan:
  skip:
    - {dataset.name: [cstr, classic3], method.label: infomap_directed}
    - {measurer.name: decoys, method.label: [auto, infomap, infomap_directed]}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: cstr,classic3,twitter_olympics,twitter_football
      noise: none,add
      seed: range(3)
      method: leiden,infomap,infomap_directed,auto
      measurer: loss,decoys
