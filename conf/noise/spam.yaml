name: spam
_target_: silencer.noise.nodes.Spam
share: ${default:}
targets: ${default:}
