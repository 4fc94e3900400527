label: leiden
_target_: silencer.baselines.leiden.Leiden
resolution: ${default:}
passes: ${default:}
space:
  method:
    resolution: {low: 0.02, high: 6.0, log: true, grid: [0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 1.5, 2.0, 3.0, 6.0]}
