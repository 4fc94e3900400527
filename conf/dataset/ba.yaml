name: ba
_target_: silencer.datasets.generators.barabasi_albert
n: ${default:}
m: ${default:}
# The graph has no classes and the paper gives no k; this is our choice.
k: 10
