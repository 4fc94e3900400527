label: participation
_target_: silencer.baselines.node_scores.Participation
