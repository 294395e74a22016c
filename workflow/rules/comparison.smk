rule nest:
    input:
        "results/splits/{dataset}.json",
    output:
        "results/sample_size/{dataset}/splits.json",
    log:
        text="results/logs/nest/{dataset}.log",
        timing="results/times/nest/{dataset}.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        sizes=lambda w: plan.sample_sizes(w.dataset),
        code=step_code("nest"),
    shell:
        "python3 -m scbounds.pipeline.steps nest --splits {input:q} --sizes {params.sizes} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


use rule train as train_sizes with:
    input:
        table="results/data/{dataset}.csv",
        splits=rules.nest.output[0],
    output:
        "results/sample_size/{dataset}/posteriors.json",
    log:
        text="results/logs/train_sizes/{dataset}.log",
        timing="results/times/train_sizes/{dataset}.tsv",
    params:
        learners=lambda w: plan.contenders(w.dataset),
        members=settings["members"],
        seed=settings["seed"],
        pilot_size=plan.pilot_size,
        code=lambda w: plan.training_code(plan.contenders(w.dataset)),


use rule evaluate as evaluate_sizes with:
    input:
        table="results/data/{dataset}.csv",
        splits=rules.nest.output[0],
        posteriors=rules.train_sizes.output,
    output:
        bounds="results/sample_size/{dataset}/bounds.csv",
        stages=temp("results/sample_size/{dataset}/ensemble_size.csv"),
    log:
        text="results/logs/evaluate_sizes/{dataset}.log",
        timing="results/times/evaluate_sizes/{dataset}.tsv",
    params:
        name=lambda w: plan.names.get(w.dataset, w.dataset),
        learners=lambda w: plan.contenders(w.dataset),
        delta=settings["delta"],
        abstain_cost=settings["abstain_cost"],
        code=lambda w: plan.evaluation_code(plan.contenders(w.dataset)),


rule draw_comparison:
    input:
        lambda w: plan.drawn_from(w.figure),
    output:
        "results/figures/{figure}.pdf",
        report("results/figures/{figure}.png", category="Figures"),
    log:
        text="results/logs/draw/{figure}.log",
        timing="results/times/draw/{figure}.tsv",
    wildcard_constraints:
        figure="comparison|sample_size",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("draw_comparison"),
    shell:
        "python3 -m scbounds.pipeline.steps draw_comparison --bounds {input:q} --figure {wildcards.figure}"
        " --out {output:q} --timing {log.timing:q} 2>&1 | tee {log.text:q}"
