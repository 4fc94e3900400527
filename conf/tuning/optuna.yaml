name: optuna
sampler: optuna
