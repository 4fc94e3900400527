"""The progress bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from silencer.core.progress import Callback, Progress, ignore


@contextmanager
def progress_bar() -> Iterator[Callback]:
    """A callback that draws on standard error, or does nothing if that is not a terminal."""
    if not sys.stderr.isatty():
        yield ignore
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)

        def show(progress: Progress) -> None:
            bar.update(
                task, description=progress.stage, completed=progress.done, total=progress.total
            )

        yield show
