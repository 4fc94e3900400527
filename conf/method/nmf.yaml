label: nmf
_target_: silencer.baselines.nmf.NMF
model: ${model}
