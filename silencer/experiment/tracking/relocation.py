"""Where a local store's artifacts lie. This is the only SQL on MLflow's own tables.

MLflow stores absolute paths, and has no call that changes them after the folder has moved.
"""

import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath

#: The artifacts' folder of an experiment whose path MLflow cannot be left to spell.
SPELT_OUT = "artifacts"


def is_plain(folder: Path) -> bool:
    """Whether MLflow, which reads every path as a URL, would read this one rightly."""
    return set("%?#;").isdisjoint(str(folder.absolute()))


def location(folder: Path) -> str:
    return str(folder.absolute()) if is_plain(folder) else folder.absolute().as_uri()


def follow_move(database: Path) -> None:
    """Point at the database's folder the artifacts that were in a folder of that name."""
    folder = database.parent
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        query = "SELECT experiment_id, artifact_location FROM experiments"
        for number, old in connection.execute(query).fetchall():
            path = PurePosixPath(Path(old).as_posix())
            local = "://" not in old or old.startswith("file:")
            ours = path.parent.name == folder.name and path.name in (str(number), SPELT_OUT)
            if local and ours and old != (new := location(folder / path.name)):
                connection.execute(
                    "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?",
                    (new, number),
                )
                connection.execute(
                    "UPDATE runs SET artifact_uri = ? || substr(artifact_uri, ?) "
                    "WHERE experiment_id = ?",
                    (new, len(old) + 1, number),
                )
