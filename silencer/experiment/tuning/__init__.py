"""Tuning a method's settings with Optuna."""
