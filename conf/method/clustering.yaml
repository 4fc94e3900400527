label: clustering
_target_: silencer.baselines.node_scores.Clustering
