label: three_steps
_target_: silencer.baselines.link_prediction.ThreeSteps
