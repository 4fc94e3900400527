name: qattack
_target_: silencer.noise.qattack.QAttack
share: ${default:}
target: ${default:}
population: ${default:}
generations: ${default:}
crossover: ${default:}
mutation: ${default:}
