rule train:
    input:
        table="results/data/{dataset}.csv",
        splits="results/splits/{dataset}.json",
    output:
        "results/posteriors/{dataset}/{family}.json",
    log:
        text="results/logs/train/{dataset}/{family}.log",
        timing="results/times/train/{dataset}.{family}.tsv",
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=fitting.mem_mb,
        runtime=fitting.runtime,
    params:
        learners=lambda w: plan.learners(w.dataset, w.family),
        members=settings["members"],
        seed=settings["seed"],
        pilot_size=plan.pilot_size,
        code=lambda w: plan.training_code(plan.learners(w.dataset, w.family)),
    shell:
        "python3 -m scbounds.pipeline.steps train --table {input.table:q} --splits {input.splits:q}"
        " --learners {params.learners} --members {params.members} --seed {params.seed}"
        " --pilot-size {params.pilot_size} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"
