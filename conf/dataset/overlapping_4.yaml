defaults:
  - overlapping
  - _self_
name: overlapping_4
memberships: 4
