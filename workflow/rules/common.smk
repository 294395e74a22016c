import atexit
import json
import os
import secrets
import sys
import time
from functools import cache

from scbounds.study.datasets.catalogue import CATALOGUE
from scbounds.study.keys import Code, digest_of
from scbounds.study.runner import effort, lock
from scbounds.study.config import own_tables, user_code
from scbounds.study.runner.announce import announce
from scbounds.study.runner.folder_errors import check_writable, clear_folder_errors
from scbounds.study.runner.key_files import KeyFiles
from scbounds.study.runner.same_source import check_same_source
from scbounds.study.runner.started_run import StartedRun
from scbounds.study.runner.written_files import WrittenFiles
from scbounds.study.runner.jobs import ENSEMBLES, Jobs
from scbounds.study.config.repeated_keys import check_keys_are_given_once
from scbounds.study.config.settings import ConfigError, read_settings
from scbounds.study.contents import figures_of

if workflow.is_main_process and Path(str(SOURCE)).resolve() != ROOT.resolve():
    check_same_source(SOURCE, workflow.sourcecache)
try:
    check_keys_are_given_once(
        workflow.configfiles, workflow.config_settings.config_args
    )
    settings = read_settings(config, ROOT)
    if workflow.is_main_process and (
        settings["own_learners"] or settings["own_bounds"]
    ):
        # It imports the numerical libraries, which a plain run does not wait for.
        from scbounds.study.config import try_additions

        try_additions.check(settings)
except ConfigError as error:
    sys.exit(str(error))
if workflow.is_main_process:
    check_writable(Path.cwd())
jobs = Jobs(settings)
started = time.time()

ENV = "../envs/scbounds.yaml"
# Jobs run this package with this interpreter. Both come through the environment, so that
# moving the checkout changes no command and reruns nothing.
os.environ["SCBOUNDS_ROOT"] = str(ROOT)
os.environ["SCBOUNDS_CODE"] = str(PACKAGE.parent)
folders = [
    ROOT / "workflow" / "scripts",
    Path(sys.executable).parent,
    os.getenv("PATH"),
]
os.environ.update(PATH=os.pathsep.join(map(str, folders)))

os.environ.setdefault("SCBOUNDS_RUN", "")


envvars:
    "SCBOUNDS_ROOT",
    "SCBOUNDS_CODE",
    "SCBOUNDS_RUN",


wildcard_constraints:
    dataset="|".join([*CATALOGUE, own_tables.KEY_PATTERN]),


def runs_jobs():
    """A cluster job reads this file too, and a dry run or --summary must change nothing."""
    executes = workflow.execution_settings is not None
    return executes and workflow.is_main_process and not workflow.output_settings.dryrun


def lock_folder(_=None):
    """It is also the input function of a rule that has no key."""
    if runs_jobs():
        with clear_folder_errors():
            os.environ["SCBOUNDS_RUN"] = lock.begin_run(Path.cwd())
    return []


def key_of_named_code(references):
    """A user's own code may read anything, so it gets a new key in each run."""
    if all(map(user_code.is_known, references)):
        return Code().key(user_code.modules_of(references), None)
    return secrets.token_hex(16)


OWN_LEARNERS_CODE = key_of_named_code(jobs.additions.estimators)
OWN_BOUNDS_CODE = key_of_named_code(jobs.additions.functions)


def cores(wanted):
    """A job's threads. Two cores are kept busy by other jobs, with no further process to start."""
    given = workflow.resource_settings.cores
    is_small = workflow.is_main_process and isinstance(given, int) and given <= 2
    return 1 if is_small else wanted


# The longest jobs start first, by their seconds. These short ones go before all, since others wait.
AT_ONCE = 10**9
LAST_JOBS = cores(effort.cores_at_the_end(jobs))


def matching(datasets):
    """The pattern of exactly these sets. It matches nothing if there are none."""
    return "|".join(datasets) or "(?!)"


def logged(job):
    return f"results/logs/{job}.log"


def timed(job):
    return f"results/times/{job}.tsv"


def tables_named(names, folder="results/tables"):
    return expand(f"{folder}/{{name}}.{{kind}}", name=names, kind=["csv", "md", "tex"])


def figures_named(names, folder="results/figures"):
    images = [report(f"{folder}/{name}.png", category="Figures") for name in names]
    return images + [f"{folder}/{name}.pdf" for name in names]
