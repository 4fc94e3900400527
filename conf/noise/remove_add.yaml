name: remove_add
_target_: silencer.noise.incomplete.RemoveAndAdd
share: ${default:}
added: ${default:}
