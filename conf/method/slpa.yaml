label: slpa
_target_: silencer.baselines.slpa.SLPA
rounds: ${default:}
threshold: ${default:}
space:
  method:
    threshold: {low: 0.02, high: 0.5, grid: [0.05, 0.1, 0.2, 0.3, 0.5]}
