import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.19")

# A checkout runs its own code. Any other copy of this file runs the installed package.
SOURCE = workflow.current_basedir
sys.path.insert(0, f"{SOURCE}/src")
try:
    from scbounds.utils.workflow_folder import PACKAGE, ROOT
except ModuleNotFoundError as error:
    sys.exit(f'{error}. The workflow needs: pip install "scbounds[workflow]"')
RULES = ROOT / "workflow" / "rules"


configfile: ROOT / "config" / "config.yaml"


include: RULES / "common.smk"
include: RULES / "download.smk"
include: RULES / "prepare.smk"
include: RULES / "split.smk"
include: RULES / "train.smk"
include: RULES / "evaluate.smk"
include: RULES / "studies.smk"
include: RULES / "sample_size.smk"
include: RULES / "figures.smk"
include: RULES / "report.smk"
include: RULES / "ensembles.smk"
include: RULES / "keys.smk"


rule all:
    """Everything, from the data to the report."""
    default_target: True
    input:
        rules.page.input,
        rules.page.output,
        # Named here, so that they are done again once the store has been emptied.
        FITS,
        expand(rules.train_sizes.output, dataset=jobs.nested()),
