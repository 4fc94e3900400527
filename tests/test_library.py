"""The package as a caller meets it: lazy, typed, and without effects on the caller's process."""

import os
import re
import subprocess
import sys

import pytest

import silencer
from tests.support.running import CHECKOUT, log

# The libraries that the caller has set up come first. The rest load through Silencer.
CALLER = """
import gc, importlib, logging, os, pathlib, pkgutil, random, sys
import igraph, matplotlib, numpy, optuna, pooch, sklearn.cluster, threadpoolctl

matplotlib.use("svg")
generator = random.Random(0)
igraph.set_random_number_generator(generator)

def state():
    generator.seed(0)
    return {
        "gc": gc.get_threshold(),
        "environment": dict(os.environ),
        "matplotlib": dict(matplotlib.rcParams),
        "log levels": [logging.getLogger(name).level for name in ("", "optuna", "silencer")],
        "pooch": pooch.get_logger().level,
        "igraph": igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist(),
        "random": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "threads": {pool["num_threads"] for pool in threadpoolctl.threadpool_info()},
    }

before = state()
import silencer, silencer.experiment, silencer.main
assert len(silencer.load_runs("made")) == 1
for module in pkgutil.walk_packages(silencer.experiment.__path__, "silencer.experiment."):
    importlib.import_module(module.name)
silencer.experiment.report.write_report("made", pathlib.Path("report"))
silencer.detect(silencer.load_dataset("karate"))
after = state()
changed = [key for key in before if before[key] != after[key]]
assert not changed, changed
assert sys.modules["mlflow.telemetry.client"].get_telemetry_client() is None
"""


def test_importing_and_calling_change_nothing_in_the_callers_process(project):
    log("a", [0.5])
    environment = {key: value for key, value in os.environ.items() if "MLFLOW" not in key}
    subprocess.run([sys.executable, "-c", CALLER], env=environment, check=True)


def test_mlflow_loads_with_its_telemetry_off_and_from_one_place():
    # MLflow is silent under pytest anyway, so this looks at what it finds as it starts to load.
    probe = (
        "import os, sys\n"
        "def watch(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'mlflow':\n"
        "        os._exit(42 if os.environ.get('MLFLOW_DISABLE_TELEMETRY') == 'true' else 1)\n"
        "sys.addaudithook(watch)\n"
        "import silencer.experiment.tracking.library"
    )
    environment = {key: value for key, value in os.environ.items() if "MLFLOW" not in key}
    assert subprocess.run([sys.executable, "-c", probe], env=environment).returncode == 42
    sources = (CHECKOUT / "silencer").rglob("*.py")
    importers = [p.name for p in sources if re.search(r"(?m)^(from|import) mlflow", p.read_text())]
    assert importers == []  # library.py does it inside a block


def test_the_package_and_its_command_load_no_library_until_needed():
    probe = "import sys, silencer.cli; sys.exit('numpy' in sys.modules or 'hydra' in sys.modules)"
    subprocess.run([sys.executable, "-c", probe], check=True)
    assert all(getattr(silencer, name).__name__ == name for name in silencer.__all__)


@pytest.mark.system
def test_a_type_checker_knows_each_name_and_refuses_a_misspelt_one(tmp_path, unavailable):
    lines = ["import silencer", "silencer.detetc"]
    lines += [f"reveal_type(silencer.{name})" for name in silencer.__all__]
    command = [sys.executable, "-m", "mypy", f"--cache-dir={tmp_path}", "--follow-imports=silent"]
    done = subprocess.run([*command, "-c", "\n".join(lines)], cwd=CHECKOUT, capture_output=True)
    if b"No module named mypy" in done.stderr:
        unavailable("mypy is not installed")
    assert b'has no attribute "detetc"' in done.stdout
    assert done.stdout.count(b'Revealed type is "def (') == len(silencer.__all__)
