"""Print pip constraints that hold each requirement of pyproject.toml at its lowest version."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["workflow"], *extras["stats"]]:
    floor = re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement)
    if floor is None:
        raise SystemExit(f"{requirement} states no lowest version.")
    print(f"{floor[1]}=={floor[2]}")
