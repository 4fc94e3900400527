name: drop_nodes
_target_: silencer.noise.nodes.DropNodes
share: ${default:}
