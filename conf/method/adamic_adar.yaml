label: adamic_adar
_target_: silencer.baselines.link_prediction.AdamicAdar
