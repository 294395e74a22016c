# snakemake --profile profiles/slurm
# profiles/default applies as well.
executor: slurm
# The default, sacct, never answers on a cluster that keeps no accounts. The plugin goes back to it
# where Slurm's MinJobAge is under two minutes.
slurm-status-command: squeue
# Jobs in the queue at once.
jobs: 100
# Slurm refuses a job that no node can hold, and a large set would ask for over 50 cores.
max-threads: 8
# Downloads, splits and the report take seconds, and run where Snakemake does.
local-cores: 2
# Each retry doubles a job's memory and run time.
retries: 2
keep-going: true
# Seconds for a node's files to show on a shared file system.
latency-wait: 60
# Megabytes and minutes. These are generous for the largest set of config/full.yaml.
# Each of a job's threads is a process, with memory of its own.
set-resources:
  train: &fitting
    mem_mb: max(8000, 2000 * threads) * 2 ** (attempt - 1)
    runtime: 240 * 2 ** (attempt - 1)
  train_sizes: *fitting
  train_ensembles: *fitting
  reproduce: *fitting
  prepare_own: *fitting
  study: *fitting
  study_fits: *fitting
  simulate: *fitting
  simulate_own: *fitting
  # They fit only if a stored fit has been lost.
  evaluate: &evaluating
    mem_mb: 4000 * 2 ** (attempt - 1)
    runtime: 30 * 2 ** (attempt - 1)
  evaluate_sizes: *evaluating
  evaluate_ensembles: *evaluating
  # `draw` and `tabulate` run where Snakemake does, but the rules derived from them go to a node.
  draw_claims: &light
    mem_mb: 1000 * threads * 2 ** (attempt - 1)
    runtime: 10 * 2 ** (attempt - 1)
  draw_ensembles: *light
  tabulate_sizes: *light
  tabulate_studies: *light
  tabulate_ensembles: *light
# A site's account and partition hold if its profile is given too, with a second --profile.
# Without such a profile, add: --default-resources slurm_account=NAME slurm_partition=NAME
