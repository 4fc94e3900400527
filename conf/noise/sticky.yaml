name: sticky
_target_: silencer.noise.nodes.Sticky
share: ${default:}
targets: ${default:}
edges: ${default:}
