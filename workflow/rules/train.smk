rule train:
    """Fit each learner on each split, unless the store has that fit already."""
    input:
        table=TABLE,
        splits=rules.split.output,
        checked=CHECKED,
    output:
        "results/fits/{dataset}.json",
    log:
        logged("train/{dataset}"),
    benchmark:
        timed("train/{dataset}")
    priority: lambda w: effort.training(jobs, w.dataset)
    conda:
        ENV
    threads: lambda w: cores(effort.cores_for(jobs, effort.training(jobs, w.dataset)))
    params:
        learners=lambda w: json.dumps(jobs.learners(w.dataset)),
        name=lambda w: jobs.names.get(w.dataset, w.dataset),
        own=lambda _: json.dumps(settings["own_learners"]),
        own_code=OWN_LEARNERS_CODE,
        members=settings["members"],
        seed=settings["seed"],
        pilot_size=jobs.pilot_size,
    shell:
        "step training.train --dataset={params.name:q} --table {input.table:q}"
        " --splits {input.splits:q} --learners {params.learners:q} --own {params.own:q}"
        " --members {params.members} --seed {params.seed} --pilot-size {params.pilot_size}"
        " --out {output:q} 2> {log:q}"


rule forget:
    """Empty the store, so that the next run does every fit again."""
    input:
        lock_folder,
    log:
        logged("forget"),
    localrule: True
    conda:
        ENV
    params:
        results=lambda _: Path(rules.train.output[0]).parents[1],
    shell:
        "step store.forget --results {params.results:q} 2> {log:q}"
