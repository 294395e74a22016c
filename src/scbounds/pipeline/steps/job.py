"""Call a step's `run`. The options are its parameters, read by their annotations."""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from scbounds.pipeline.steps.timing import write_timing
from scbounds.support.errors import DataError


def parse(run: Callable[..., None], arguments: list[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(run.__module__, description=run.__doc__, allow_abbrev=False)
    parser.add_argument("--timing", type=Path, help="where to record time and memory")
    for name, kind in get_type_hints(run).items():
        option = f"--{name.replace('_', '-')}"
        if get_origin(kind) is list:
            parser.add_argument(option, type=get_args(kind)[0], nargs="*", required=True)
        elif name != "return":
            parser.add_argument(option, type=kind, required=True)
    return vars(parser.parse_args(arguments))


def run_step(step: str, *arguments: str) -> None:
    started = time.monotonic()
    run = importlib.import_module(f"scbounds.pipeline.steps.{step}").run
    options = parse(run, list(arguments))
    timing = options.pop("timing")
    try:
        run(**options)
    except DataError as error:
        sys.exit(str(error))
    if timing:
        write_timing(timing, started)
