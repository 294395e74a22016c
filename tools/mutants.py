"""Try a random sample of mutmut's mutants of the kernel. Print the survivors and the share killed.

pyproject.toml says which files are mutated, and which tests run. It fails below 95%.
"""

import argparse
import random
import secrets
import shutil
import subprocess
import sys

MUTMUT = [sys.executable, "-m", "mutmut"]
KILLED = ("killed", "timeout", "segfault")
TARGET = 0.95


def mutmut(*arguments: str) -> str:
    done = subprocess.run([*MUTMUT, *arguments], capture_output=True, text=True)
    return done.stdout + done.stderr


def statuses() -> dict[str, str]:
    """Each mutant's name, with what became of it."""
    lines = mutmut("results", "--all", "true").splitlines()
    return dict(line.strip().split(": ") for line in lines if "__mutmut_" in line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    given = parser.parse_args()
    # mutmut does not copy a changed data file again, nor remove a deleted module.
    shutil.rmtree("build/mutants", ignore_errors=True)
    # mutmut has no command that only makes the mutants. It stops there if no name matches.
    output = mutmut("run", "none")
    if "nothing matches" not in output:
        sys.exit(output)
    names = sorted(statuses())
    sample = random.Random(given.seed).sample(names, min(given.size, len(names)))
    output = mutmut("run", *sample)
    if "Mutant results" not in output:
        sys.exit(output)
    found = statuses()
    survivors = sorted(name for name in sample if found[name] not in KILLED)
    for name in survivors:
        print(mutmut("show", name))
    killed = len(sample) - len(survivors)
    print(
        f"Killed {killed} of {len(sample)} ({killed / len(sample):.0%}), drawn from "
        f"{len(names):,} mutants with --seed {given.seed}."
    )
    sys.exit(killed < TARGET * len(sample))


if __name__ == "__main__":
    main()
