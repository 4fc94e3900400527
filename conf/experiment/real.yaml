# @package _global_
# The real suite as it comes and with false edges added. k is not given, and nothing is tuned.
tracking:
  experiment: real

k: null

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: collins,krogan,dip,usps,digits,internet,school,cora_networking,cora_ai,cora_hci,cora_algorithms,news2,news3,news5
      noise: none,add_50,add_100
      seed: range(3)
      method: leiden,infomap,auto
