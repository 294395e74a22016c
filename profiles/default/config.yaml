# An interrupted run resumes: half-written outputs are made again, and the workflow's own
# lock, which ends with its process, replaces Snakemake's, which outlives a hard kill.
rerun-incomplete: true
nolock: true
# Each job has its key among its inputs, which covers its command, its params and its code.
rerun-triggers: [mtime, software-env]
show-failed-logs: true
# The default scheduler starts a solver for each batch of jobs, which gains nothing here.
scheduler: greedy
# No default-resources here: they would replace all of a site's, such as its Slurm account.
