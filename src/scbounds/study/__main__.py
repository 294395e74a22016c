"""Run one step of the workflow: python -m scbounds.study MODULE.FUNCTION --parameter value"""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from scbounds.study.runner import KEY_SUFFIX
from scbounds.study.runner.folder_errors import clear_folder_errors
from scbounds.study.runner.lock import join_run
from scbounds.study.runner.spread import take_cores
from scbounds.utils.errors import DataError


def parse(step: Callable[..., None], arguments: list[str]) -> dict[str, Any]:
    """Read the options of a step. They are its parameters, with their annotations as types."""
    parser = argparse.ArgumentParser(step.__name__, description=step.__doc__, allow_abbrev=False)
    for name, kind in get_type_hints(step).items():
        option = f"--{name.replace('_', '-')}"
        if get_origin(kind) is list:
            parser.add_argument(option, type=get_args(kind)[0], nargs="*", required=True)
        elif name != "return":
            parser.add_argument(option, type=kind, required=True)
    return vars(parser.parse_args(arguments))


@clear_folder_errors()
def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    if run := os.getenv("SCBOUNDS_RUN"):
        join_run(Path.cwd(), run)
    take_cores()
    module, _, name = arguments[0].partition(".")
    # The libraries make many lasting objects, and ensembles many voters. Searching those for
    # garbage, as they come and again at exit, would take a quarter of a short job's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    step = getattr(importlib.import_module(f"scbounds.study.steps.{module}"), name)
    # A job's key is an input for Snakemake alone.
    options = [word for word in arguments[1:] if not word.endswith(KEY_SUFFIX)]
    try:
        step(**parse(step, options))
    except DataError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
