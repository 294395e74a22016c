# snakemake --profile profiles/slurm
# profiles/default applies as well.
executor: slurm
# The default, sacct, never answers on a cluster that keeps no accounts.
slurm-status-command: squeue
# Jobs in the queue at once.
jobs: 100
# Downloads, tables and figures take seconds, and run where Snakemake does.
local-cores: 2
# Each retry doubles a job's memory and run time.
retries: 2
keep-going: true
# Seconds for a node's files to show on a shared file system.
latency-wait: 60
# A site's account and partition hold if its profile is given too, with a second --profile.
# Without such a profile, add: --default-resources slurm_account=NAME slurm_partition=NAME
