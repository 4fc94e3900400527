name: er
_target_: silencer.datasets.generators.erdos_renyi
n: ${default:}
p: ${default:}
# The graph has no classes and the paper gives no k; this is our choice.
k: 10
