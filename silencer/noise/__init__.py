"""Noise models: a graph in, the noisy graph and the changed edges out."""
