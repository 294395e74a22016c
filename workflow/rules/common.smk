import json
import os
import sys
import time

import yaml

# Jobs run this checkout's source with this interpreter. Passing both through the
# environment keeps their paths out of the rules, so that moving the checkout reruns nothing.
os.environ["SCBOUNDS_ROOT"] = str(ROOT)
sys.path.insert(0, str(ROOT / "src"))
for variable, first in [
    ("PYTHONPATH", ROOT / "src"),
    ("PATH", Path(sys.executable).parent),
]:
    os.environ[variable] = os.pathsep.join(
        filter(None, [str(first), os.getenv(variable)])
    )

from scbounds.datasets.catalogue import CATALOGUE
from scbounds.pipeline import launcher
from scbounds.pipeline import lock
from scbounds.pipeline import own_tables
from scbounds.pipeline.announce import announce
from scbounds.pipeline.fingerprint import folder_fingerprint, step_code
from scbounds.pipeline.plan import Plan
from scbounds.pipeline.resources import costs
from scbounds.pipeline.settings import ConfigError, checked
from scbounds.experiments.claims import CLAIMS
from scbounds.learners.registry import RECIPES

schema = yaml.safe_load(
    (ROOT / "workflow" / "schemas" / "config.yaml").read_text("utf-8")
)
try:
    settings = checked(config, schema)
except ConfigError as error:
    sys.exit(str(error))
plan = Plan(settings)
light, fitting, studying = costs(plan)
started = time.time()


envvars:
    "SCBOUNDS_ROOT",


wildcard_constraints:
    dataset="|".join([*CATALOGUE, own_tables.KEY_PATTERN]),
    claim="|".join(CLAIMS),
    learner="|".join(RECIPES),
    family="|".join(sorted({recipe.batch for recipe in RECIPES.values()})),


# Hooks run in the main process only, never in a cluster job.
onstart:
    lock.hold(Path(".snakemake") / "run.lock")
    launcher.start(local=not workflow.non_local_exec)
