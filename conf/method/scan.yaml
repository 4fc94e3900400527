label: scan
_target_: silencer.baselines.node_scores.Scan
mu: ${default:}
