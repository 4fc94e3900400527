# Nothing is built; the target only gives eta its default.
name: none
_target_: silencer.paper.schedulers.Scheduler
