defaults:
  - overlapping
  - _self_
name: overlapping_1
memberships: 1
