label: svd
_target_: silencer.baselines.link_prediction.TruncatedSVD
rank: ${default:}
