# `make` runs the workflow, and `make test` checks the project. Both set up .venv first.
PYTHON ?= python3
CORES ?= all
# Passed on to Snakemake, as in: make ARGS="--config delta=0.01"
ARGS ?=

SHELL := bash
BIN := .venv/bin
RUN := $(BIN)/python -m
INSTALL := $(RUN) pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt
# Modules are compiled when first imported, not when installed, so their bytecode has to be kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: all install forget try-slurm floors ensembles cluster test test-long test-pages unit pytest coverage docs check-install lint mutants bench redraw compare reference pins python-version

all: .venv/workflow.stamp
	@set -o pipefail; $(RUN) snakemake --cores $(CORES) $(ARGS) 2>&1 | $(RUN) scbounds.study.runner.progress

install: .venv/workflow.stamp
	@echo "Installed. To run Snakemake yourself: . .venv/bin/activate; snakemake --cores 8"

# Empty the store of fits, so that the next run does them all again.
forget: .venv/workflow.stamp
	@$(MAKE) --no-print-directory all ARGS='forget $(ARGS)'

ensembles: .venv/workflow.stamp
	@$(MAKE) --no-print-directory all ARGS='ensembles $(ARGS)'
	@echo "The table and the figures are in results/ensembles/"

# Snakemake ignores a site's SNAKEMAKE_PROFILE once --profile is given, so it is passed on.
cluster: .venv/cluster.stamp
	$(RUN) snakemake --profile profiles/slurm $${SNAKEMAKE_PROFILE:+--profile "$$SNAKEMAKE_PROFILE"} $(ARGS)

# Not in CI: the quick config on four Slurm nodes on this machine, of which one is killed midway.
try-slurm: .venv/dev.stamp
	$(BIN)/python tools/try_slurm.py $(ARGS)

# Not in CI: the tests, with each requirement at the lowest version that pyproject.toml allows.
# Those versions have wheels for Python 3.11.
FLOORS := build/floors
floors:
	$(PYTHON) -m venv --clear $(FLOORS)
	$(PYTHON) tools/floors.py > $(FLOORS)/floors.txt
	$(FLOORS)/bin/python -m pip install --quiet --no-compile -c $(FLOORS)/floors.txt --editable ".[workflow,stats]" \
	  hypothesis mpmath polars pytest pytest-cov pytest-xdist snakemake-executor-plugin-cluster-generic
	$(FLOORS)/bin/python -m pytest $(or $(ARGS),--numprocesses 2 --dist loadfile)

# Side by side, since each alone leaves a core idle at times.
test: .venv/dev.stamp
	@$(MAKE) --no-print-directory --jobs 2 --keep-going pytest lint docs check-install

# Further runs of the workflow, and random damage to files.
test-long: .venv/dev.stamp
	$(RUN) pytest -m long

# Not in CI: the pages of a model, the report and the manual, in Chromium and Firefox.
# ARGS="--report-folder=results" tests a report that is already drawn.
test-pages: .venv/pages.stamp
	$(RUN) pytest tests/pages $(ARGS)

unit: .venv/dev.stamp
	$(RUN) pytest --numprocesses 2 --dist loadfile -m 'not slow and not long'

docs: .venv/dev.stamp
	$(RUN) mkdocs build --strict

# check-install runs the tutorial's test, on an installed wheel.
pytest: .venv/dev.stamp
	$(RUN) pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m 'not long' \
	  --ignore tests/cli/test_tutorial.py

# Outside CI, since tracing slows every test.
coverage: .venv/dev.stamp
	$(RUN) pytest --numprocesses 2 --dist loadfile -m 'not slow and not long' --cov scbounds --cov-report term:skip-covered

check-install: .venv/dev.stamp
	$(BIN)/python tools/check_install.py

lint: .venv/dev.stamp
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/snakefmt --check Snakefile workflow
	$(RUN) snakemake --lint

# Outside CI: do the tests notice small edits to the kernel?
mutants: .venv/mutants.stamp
	$(BIN)/python tools/mutants.py $(ARGS)

# Speed and tightness. The peers get an environment of their own.
bench: .venv/workflow.stamp benchmarks/.venv/peer.stamp
	$(BIN)/python benchmarks/run.py $(ARGS)

benchmarks/.venv/peer.stamp: benchmarks/peer-requirements.txt
	$(PYTHON) -m venv benchmarks/.venv
	benchmarks/.venv/bin/python -m pip install --quiet --requirement $<
	@touch $@

# The figures, tables and report of the committed run, with nothing fitted, in results/redrawn/.
REFERENCE ?= results/reference
redraw: .venv/workflow.stamp
	@$(RUN) scbounds.study reference.redraw --reference "$(REFERENCE)" \
	  --config config/config.yaml --out results/redrawn

# The rows in which a finished run differs from the committed one.
RESULTS ?= results
compare: .venv/workflow.stamp
	@$(RUN) scbounds.study reference.compare --results "$(RESULTS)" --reference results/reference

# Refresh results/reference/ and the README's figures from a default run.
reference: .venv/workflow.stamp
	$(RUN) snakemake --cores $(CORES)
	$(BIN)/python tools/refresh_reference.py

# Record the versions that are installed in .venv. Intel Macs get the last numba with a wheel.
INTEL_MAC := sys_platform == "darwin" and platform_machine == "x86_64"
ELSEWHERE := sys_platform != "darwin" or platform_machine != "x86_64"
pins:
	PYTHONPATH=.venv/slurm $(RUN) pip freeze --exclude-editable \
	  | sed -E '/^(llvmlite|numba|numpy)==/s/$$/; $(ELSEWHERE)/' > constraints.txt
	printf '%s; $(INTEL_MAC)\n' llvmlite==0.45.1 numba==0.62.1 numpy==2.3.5 >> constraints.txt

python-version:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' || { \
	  echo "The pinned versions need Python 3.11 to 3.14; '$(PYTHON)' is $$($(PYTHON) -V 2>&1)."; \
	  echo "Name another one, as in: make PYTHON=python3.12"; exit 1; }

# Stamps are written last, so that an interrupted install starts again.
.venv/created.stamp:
	@$(MAKE) --no-print-directory python-version
	$(PYTHON) -m venv .venv
	@touch $@

.venv/workflow.stamp: .venv/created.stamp pyproject.toml constraints.txt
	$(INSTALL) --editable ".[workflow]"
	@touch $@

.venv/cluster.stamp: .venv/created.stamp pyproject.toml constraints.txt
	$(INSTALL) --editable ".[workflow,slurm]"
	@touch $@

.venv/pages.stamp: .venv/dev.stamp
	$(INSTALL) --editable ".[pages]"
	@touch $@

.venv/mutants.stamp: .venv/dev.stamp
	$(INSTALL) mutmut
	@touch $@

# The Slurm plugin is kept apart, for its tests: once installed, it slows each start of Snakemake.
.venv/dev.stamp: .venv/created.stamp pyproject.toml constraints.txt
	$(INSTALL) --editable ".[workflow,dev]"
	$(INSTALL) --upgrade --no-deps --target .venv/slurm \
	  snakemake-executor-plugin-slurm snakemake-executor-plugin-slurm-jobstep
	@touch $@
