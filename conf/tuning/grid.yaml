name: grid
sampler: grid
