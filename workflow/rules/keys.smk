@cache
def begin():
    """Lock the folder and write the keys, if jobs are going to run.

    Only when Snakemake asks for a job's key is that known, since --lint, --summary and --dag read
    the rules in the same way as a run.
    """
    with clear_folder_errors():
        if runs_jobs():
            lock_folder()
            written.reserve(keys.possible)
            atexit.register(written.settle)
        if runs_jobs() and workflow.local_exec:
            # This limit protects a cluster's queue. For it, Snakemake plans all waiting jobs again
            # each second, once for each job that has ended, which takes a tenth of a core.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        keys.update(writes=runs_jobs())
        if runs_jobs():
            results = written.home / "results"
            StartedRun.of(settings, keys.made_from, results).write(results)
    # Snakemake may have listed the folders before the keys were there.
    workflow.iocache.clear()


# This file comes last, since it gives a key to each rule before it.
keys = KeyFiles(jobs.datasets, workflow.snakemake_tmp_dir)
written = WrittenFiles(Path(rules.page.output[0]).absolute().parents[1])
if workflow.is_main_process:
    keys.attach(workflow.rules, first=begin)


onsuccess:
    page = Path(rules.page.output[0])
    if page in keys.needed:
        written.remove_leftovers(keep=keys.needed)
    announce(Path(rules.compare.output[0]), page, started)
