"""The experiment framework: the only part that knows Hydra, MLflow and Optuna."""
