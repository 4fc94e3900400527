label: degree
_target_: silencer.baselines.node_scores.Degree
