# @package _global_
# Cora and Citeseer as Metattack left them, with a fifth of their edges false: by the edges alone,
# and with the papers' words. k is not given, and nothing is tuned.
tracking:
  experiment: attacks

k: null

plan:
  skip:
    - {measurer.name: decoys, method.label: [auto, infomap]}
    - {attributes: true, measurer.name: loss, method.label: [leiden, infomap]}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: cora_metattack,citeseer_metattack
      seed: range(3)
      method: leiden,infomap,auto
      measurer: loss,decoys
      attributes: false,true
