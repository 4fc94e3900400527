name: ws
_target_: silencer.datasets.generators.watts_strogatz
n: ${default:}
degree: ${default:}
p: ${default:}
# The graph has no classes and the paper gives no k; this is our choice.
k: 10
