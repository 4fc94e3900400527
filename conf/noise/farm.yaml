name: farm
_target_: silencer.noise.nodes.Farm
share: ${default:}
targets: ${default:}
size: ${default:}
density: ${default:}
