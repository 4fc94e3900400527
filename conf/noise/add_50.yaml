# noise=add with half as many false edges as true ones, as one option for sweeps over noises.
defaults:
  - add
  - _self_
share: 0.5
