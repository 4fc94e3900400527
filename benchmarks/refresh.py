"""Measure again all that depends on auto or the measurer: python benchmarks/refresh.py [PIECE ...]

A piece is an experiment, a table, `pictures`, or a speed group as in `speed:real`. `accuracy` and
`speed` stand for all pieces of their kind. Each is published as it ends. After an interruption,
the same command in the same folder goes on where it stopped.
"""

import subprocess
import sys
from pathlib import Path

from experiments import OF_AUTO as EXPERIMENTS
from tables import OF_AUTO as TABLES

#: The speed groups, and the runs that each takes the median of.
_GROUPS = {"real": 3} | dict.fromkeys(
    ["features", "peers", "shapes", "read", "outputs", "objects", "attributes", "small"], 1
)
SPEED = {f"speed:{name}": f"speed.py {name} --save --repeats {n}" for name, n in _GROUPS.items()}
ACCURACY = {name: f"experiments.py --auto {name}" for name in EXPERIMENTS}
ACCURACY |= {name: f"tables.py {name}" for name in TABLES} | {"pictures": "pictures.py"}
#: The pieces that an interrupted call finished.
DONE = Path("outputs", "refreshed")


def run(command: str) -> None:
    script, *arguments = command.split()
    subprocess.run([sys.executable, Path(__file__).parent / script, *arguments], check=True)


if __name__ == "__main__":
    kinds, commands = {"speed": SPEED, "accuracy": ACCURACY}, SPEED | ACCURACY
    pieces = [piece for word in sys.argv[1:] or kinds for piece in kinds.get(word, [word])]
    if unknown := set(pieces) - set(commands):
        sys.exit(f"unknown: {', '.join(unknown)}. The pieces are {', '.join(commands)}")
    DONE.mkdir(parents=True, exist_ok=True)
    marks = {piece: DONE / piece.replace(":", "-") for piece in pieces}
    for piece, mark in marks.items():
        print(f"== {piece}{': done before' * mark.exists()}", flush=True)
        if not mark.exists():
            run(commands[piece])
            run("publish.py")
            mark.touch()
    for mark in marks.values():
        mark.unlink()
