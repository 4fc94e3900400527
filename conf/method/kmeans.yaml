label: kmeans
_target_: silencer.baselines.kmeans.KMeans
dimensions: ${default:}
restarts: ${default:}
space:
  method:
    dimensions: {low: 4, high: 128, log: true, grid: [8, 16, 32, 64, 128]}
