label: smoothed_kmeans
_target_: silencer.baselines.smoothed_kmeans.SmoothedKMeans
dimensions: ${default:}
restarts: ${default:}
steps: ${default:}
space:
  method:
    steps: {low: 1, high: 64, log: true, grid: [1, 2, 4, 8, 16, 32, 64]}
    dimensions: {low: 4, high: 128, log: true, grid: [16, 128]}
