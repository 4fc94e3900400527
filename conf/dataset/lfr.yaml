name: lfr
_target_: silencer.datasets.generators.lfr
n: ${default:}
mixing: ${default:}
degree: ${default:}
max_degree: ${default:}
min_size: ${default:}
max_size: ${default:}
