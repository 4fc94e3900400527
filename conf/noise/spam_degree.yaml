# Spam whose partners are drawn by degree, under a name of its own so that a sweep can list it.
defaults:
  - spam
  - _self_

targets: degree
