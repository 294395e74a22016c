rule study:
    input:
        bounds=lambda w: plan.study_inputs(
            w.claim, "bounds", "results/tables/bounds.csv"
        ),
        tables=lambda w: plan.study_inputs(
            w.claim, "posteriors", "results/data/{dataset}.csv"
        ),
        splits=lambda w: plan.study_inputs(
            w.claim, "posteriors", "results/splits/{dataset}.json"
        ),
        posteriors=lambda w: plan.study_inputs(
            w.claim, "posteriors", rules.train.output[0]
        ),
    output:
        measurements="results/studies/{claim}.csv",
        verdicts="results/studies/verdicts/{claim}.csv",
    log:
        text="results/logs/study/{claim}.log",
        timing="results/times/study/{claim}.tsv",
    # The simulation is the longest job and needs no input, so it should not come last.
    priority: 1
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=studying.mem_mb,
        runtime=studying.runtime,
    params:
        names=lambda w: plan.study_names(w.claim),
        seed=settings["seed"],
        samples=lambda w: settings["coverage_samples"] if w.claim == "coverage" else 0,
        code=lambda w: step_code("study", f"scbounds.experiments.claims.{w.claim}"),
    shell:
        "python3 -m scbounds.pipeline.steps study --claim {wildcards.claim} --bounds {input.bounds:q}"
        " --names {params.names:q}"
        " --tables {input.tables:q} --splits {input.splits:q} --posteriors {input.posteriors:q}"
        " --seed {params.seed} --samples {params.samples} --measurements {output.measurements:q}"
        " --verdicts {output.verdicts:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule reproduce:
    input:
        "results/data/{dataset}.csv",
    output:
        "results/studies/published/{dataset}.csv",
    log:
        text="results/logs/reproduce/{dataset}.log",
        timing="results/times/reproduce/{dataset}.tsv",
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=fitting.mem_mb,
        runtime=fitting.runtime,
    params:
        seed=settings["seed"],
        scope=settings["published"],
        code=step_code("reproduce"),
    shell:
        "python3 -m scbounds.pipeline.steps reproduce --dataset {wildcards.dataset} --table {input:q}"
        " --seed {params.seed} --scope {params.scope} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"
