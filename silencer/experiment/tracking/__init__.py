"""What a run stores in MLflow, and how it is found again."""
