"""What the command writes, and what the library takes and returns."""

from graphs import noisy_list
from measuring import COMMAND, Trial, run, timed

OBJECTS = """
import igraph, networkx, pandas as pd, silencer
silencer.detect(silencer.load_dataset("cora")).edges
frame = pd.read_csv({path!r})
"""


def outputs(trial: Trial) -> None:
    """What each output adds to the command, at 500,000 edges."""
    detect = "detect", noisy_list(trial.data, 500_000), "-o", "out.csv"
    plain = trial.show("500,000 edges to CSV", run("-c", COMMAND, *detect, cwd=trial.data)[0])
    further = "-o out.graphml", "-o out.gexf", "--edges e.csv", "--cleaned c.csv", "--html r.html"
    for options in further:
        figures, _ = run("-c", COMMAND, *detect, *options.split(), cwd=trial.data)
        trial.show(f"`{options}` adds", figures - plain)


def objects(trial: Trial) -> None:
    """The library on Python objects of 200,000 edges."""
    setup = OBJECTS.format(path=str(noisy_list(trial.data, 200_000)))
    inputs = {
        "a DataFrame": "frame",
        "a networkx graph": "networkx.from_pandas_edgelist(frame)",
        "an igraph graph": "igraph.Graph.DataFrame(frame, directed=False, use_vids=False)",
    }
    for name, make in inputs.items():
        given, detect = f"{setup}data = {make}\n", "result = silencer.detect(data)"
        trial.show(f"`detect` on {name}", timed(given, detect))
        trial.show(f"`annotate` on {name}", timed(given + detect, "result.annotate(data)"))
    for part in "edges", "communities", "to_frame()", "cleaned()", "plot()":
        figures = timed(f"{setup}result = silencer.detect(frame)", f"result.{part}")
        trial.show(f"`result.{part}`", figures)


GROUPS = (outputs, objects)
