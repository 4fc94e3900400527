name: overlapping
_target_: silencer.datasets.generators.overlapping
n: ${default:}
size: ${default:}
shared: ${default:}
memberships: ${default:}
inside: ${default:}
outside: ${default:}
