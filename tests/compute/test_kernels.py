import os
import subprocess
import sys

KERNEL = """
from silencer.compute.kernels import kernel
{imports}

@kernel
def {name}():
    return {value}
"""
PROGRAM = "from outer import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


def test_the_cache_serves_a_kernel_until_one_that_it_calls_is_edited(tmp_path):
    def run():
        paths = {"PYTHONPATH": os.pathsep.join(sys.path), "NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | paths).split()

    outer = KERNEL.format(imports="from inner import inner", name="outer", value="inner()")
    (tmp_path / "outer.py").write_text(outer)
    (tmp_path / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=1))
    assert [run(), run()] == [[b"1", b"0"], [b"1", b"1"]]
    (tmp_path / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=22))
    assert run() == [b"22", b"0"]
