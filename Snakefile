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


configfile: ROOT / "config" / "config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/prepare.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/sample_size.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/ensembles.smk"
include: "workflow/rules/keys.smk"


rule all:
    """Everything, from the data to the report."""
    default_target: True
    input:
        rules.page.input,
        rules.page.output,
        # Named here, so that they are done again once the store has been emptied.
        FITS,
        expand(rules.train_sizes.output, dataset=jobs.nested()),
