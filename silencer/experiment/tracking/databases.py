"""The URLs of the databases that MLflow and Optuna open."""

import re
from pathlib import Path

import sqlalchemy
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError

from silencer.core.errors import InputError, require


def sqlite_url(path: Path) -> str:
    """The URL of a SQLite file, whatever characters its path holds."""
    return sqlalchemy.URL.create("sqlite", database=str(path.absolute())).render_as_string()


def check_database(setting: str, url: str) -> None:
    """Refuse at once, and by the name of its `setting`, a database that cannot be opened."""
    # The rest of such a password would be taken for the host, and be shown in the driver's error.
    require(not re.search("://[^/:]*:[^/]*@[^/]*@", url), f"{setting}: write a password's @ as %40")
    try:
        engine = sqlalchemy.create_engine(url)
        engine.connect().close()
        engine.dispose()
    except ImportError as error:
        raise InputError(f"{setting} needs a database driver that is missing: {error}") from error
    except NoSuchModuleError as error:
        raise InputError(f"{setting} names an unknown kind of database: {error}") from error
    except (ArgumentError, ValueError) as error:
        example = f"sqlite:///{'study.db' if set(url) & set(':@') else url}"
        raise InputError(f"{setting} must be a database URL, such as {example}") from error
    except DBAPIError as error:
        cause = " ".join(str(error.orig).split())
        raise InputError(f"{setting} cannot be opened: {cause}") from error
