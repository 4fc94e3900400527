label: infomap_directed
_target_: silencer.baselines.infomap.DirectedInfomap
trials: ${default:}
weight_power: ${default:}
# igraph offers no setting for the scale of the communities.
space:
  method:
    trials: {low: 1, high: 20, grid: [1, 10, 20]}
    weight_power: {low: 0.0, high: 3.0, grid: [0.0, 1.0, 2.0]}
