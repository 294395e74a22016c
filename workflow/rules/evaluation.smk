rule evaluate:
    input:
        table="results/data/{dataset}.csv",
        splits="results/splits/{dataset}.json",
        posteriors=lambda w: expand(
            rules.train.output, dataset=w.dataset, family=plan.families(w.dataset)
        ),
    output:
        bounds="results/evaluations/{dataset}/bounds.csv",
        stages="results/evaluations/{dataset}/ensemble_size.csv",
    log:
        text="results/logs/evaluate/{dataset}.log",
        timing="results/times/evaluate/{dataset}.tsv",
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=fitting.mem_mb,
        runtime=fitting.runtime,
    params:
        name=lambda w: plan.names.get(w.dataset, w.dataset),
        learners=lambda w: plan.learners(w.dataset),
        delta=settings["delta"],
        abstain_cost=settings["abstain_cost"],
        code=lambda w: plan.evaluation_code(plan.learners(w.dataset)),
    shell:
        "python3 -m scbounds.pipeline.steps evaluate --dataset={params.name:q} --table {input.table:q}"
        " --splits {input.splits:q} --posteriors {input.posteriors:q} --learners {params.learners}"
        " --delta {params.delta} --abstain-cost {params.abstain_cost}"
        " --bounds {output.bounds:q} --stages {output.stages:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"
