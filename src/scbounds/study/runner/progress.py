"""Shorten Snakemake's output to its progress, warnings and errors. `make` pipes it through here."""

import re
import sys
from collections.abc import Iterable, Iterator

ROUTINE = re.compile(
    r"\[\w{3} \w{3} .*\d{4}\]$|Finished job|Select jobs|Execute \d+ jobs|Building DAG|Using |"
    r"Config file |Conda environments: ignored|"
    r"Assuming unrestricted|Provided cores|Rules claiming|host: |Removing temporary|$"
)
DESCRIPTION = re.compile(r"(local)?rule \w+:$|SNAKEMAKE$")
STEPS = re.compile(r"(\d+) of (\d+) steps .* done$")


def shortened(lines: Iterable[str]) -> Iterator[str]:
    describing, counting, tenths, counts = False, False, 0, []
    for line in map(str.rstrip, lines):
        # A description of a job goes on while its lines are indented or underlined.
        goes_on = describing and line.startswith((" ", "="))
        describing = goes_on or bool(DESCRIPTION.match(line))
        counting = line == "Job stats:" or (counting and bool(line))
        if counting:
            counts.append(line)
        elif steps := STEPS.match(line):
            counts = []
            reached = 10 * int(steps[1]) // int(steps[2])
            if reached > tenths:
                tenths = reached
                yield line
        elif not (describing or ROUTINE.match(line)):
            yield line
    # No job ran, as in a dry run, so the table of jobs is the result.
    yield from dict.fromkeys(counts)


if __name__ == "__main__":
    for shown in shortened(sys.stdin):
        print(shown, flush=True)
