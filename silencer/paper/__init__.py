"""The paper's method: the silencing loop, its schedulers and its base models."""
