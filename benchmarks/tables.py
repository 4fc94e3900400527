"""Measure and save the tables that are no experiment's: python benchmarks/tables.py [NAME ...]"""

import sys

import attack
import auto_choices
import auto_figures
import feature_figures
import measurer_figures
import node_figures
import pandas as pd
import starts
from stored import RESULTS, markdown

from silencer.compute.worker import owning_process


def _by_name(*modules: object) -> dict:
    return {table.__name__: table for module in modules for table in module.TABLES}


#: Those that depend on auto or on the measurer, and all.
OF_AUTO = _by_name(auto_figures, measurer_figures, node_figures, feature_figures, auto_choices)
TABLES = OF_AUTO | _by_name(starts, attack)


if __name__ == "__main__":
    with owning_process():
        for name in sys.argv[1:] or TABLES:
            headings, *cells = TABLES[name]()
            table = pd.DataFrame(cells, columns=headings, dtype=object).map(str)
            table.to_csv(RESULTS / "tables" / f"{name}.csv", index=False)
            print(f"\n{TABLES[name].__doc__}\n\n{markdown(table)}", flush=True)
