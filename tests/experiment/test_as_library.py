"""Reading runs changes nothing in the caller's process, and starts no telemetry."""

import os
import re
import subprocess
import sys

import pytest

from tests.support.running import CHECKOUT, log

CALLER = """
import gc, os, pathlib
import matplotlib, optuna, sklearn

def state():
    level = optuna.logging.get_verbosity()
    return gc.get_threshold(), dict(os.environ), dict(matplotlib.rcParams), level

matplotlib.use("svg")
before = state()
import silencer
assert len(silencer.load_runs("made")) == 1
from silencer.experiment.report import write_report
write_report("made", pathlib.Path("report"))
assert state() == before
"""


@pytest.mark.system
def test_loading_runs_and_reporting_change_nothing_in_the_callers_process(project):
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
