# @package _global_
# What silencing by decoys gives each method, on the named networks and the real suite, clean and
# with 25% and 100% more edges. Nothing is tuned, and Silencer and DANMF have the same start.
tracking:
  experiment: measurers

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: >-
        karate, dolphins, polbooks, football, email, polblogs, cora, citeseer, pubmed,
        collins, krogan, dip, usps, digits, internet, school,
        cora_networking, cora_ai, cora_hci, cora_algorithms, news2, news3, news5
      noise: none,add,add_100
      seed: range(3)
      method: silencer,danmf,leiden,infomap
      measurer: loss,decoys
