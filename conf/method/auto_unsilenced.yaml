# The ablation of auto.
defaults:
  - auto
  - _self_
label: auto_unsilenced
silence: false
