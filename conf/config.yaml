# ${default:} stands for the default in the signature of the node's _target_, where it is written
# once. For a model key, a value that the data set carries comes first.
defaults:
  - _self_
  - dataset: karate
  - noise: none
  - measurer: loss
  - model: danmf
  - scheduler: soft
  - method: silencer
  - tuning: none
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
# A number; "classes" for the data set's number of classes; null to let the method choose.
k: ${oc.select:dataset.k,classes}
# Give the data set's node attributes to a method or a measurer that can use them.
attributes: false
# Also write the noisy graph as an edge list, for rivals that are not in Python.
export_graph: false

model:
  layers: ${default:}
  lam: ${default:}
  pretraining: ${default:}
  pretrain_iter: ${default:}
  rounds: ${default:}
  sweeps: ${default:}
  tol: ${default:}
  readout: ${default:}

scheduler:
  eta: ${default:}

tuning:
  _target_: silencer.experiment.config.schema.Tuning
  n_trials: ${default:}
  n_seeds: ${default:}
  objective: ${default:}
  storage: ${default:}
  fixed: []

tracking:
  _target_: silencer.experiment.config.schema.Tracking
  experiment: ${default:}

# An experiment's own tables. plan.skip lists the cells that its sweep leaves out.
plan: {}

hydra:
  output_subdir: null
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: multirun/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweeper:
    _target_: hydra_plugins.silencer.GridSweeper
  help:
    app_name: silencer.main
