# An interrupted run resumes: half-written outputs are made again, and the workflow's own
# lock, which ends with its process, replaces Snakemake's, which outlives a hard kill.
rerun-incomplete: true
nolock: true
show-failed-logs: true
# The default scheduler starts a solver for each batch of jobs, which gains nothing here.
scheduler: greedy
# What a job asks a cluster for, unless its rule fits models. Each retry doubles it.
default-resources:
  mem_mb: 1000 * 2 ** (attempt - 1)
  runtime: 10 * 2 ** (attempt - 1)
