rule download:
    output:
        directory("results/originals/{dataset}"),
    log:
        text="results/logs/download/{dataset}.log",
        timing="results/times/download/{dataset}.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        mirror=lambda _: settings["mirror"] or "",
        files=lambda w: repr(CATALOGUE[w.dataset].files),
    shell:
        "python3 -m scbounds.pipeline.steps download --dataset {wildcards.dataset}"
        " --mirror={params.mirror:q} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule prepare:
    input:
        rules.download.output if plan.downloads else [],
    output:
        "results/data/{dataset}.csv",
    log:
        text="results/logs/prepare/{dataset}.log",
        timing="results/times/prepare/{dataset}.tsv",
    wildcard_constraints:
        dataset="|".join(CATALOGUE),
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=lambda w: plan.preparation_code(w.dataset),
    shell:
        "python3 -m scbounds.pipeline.steps prepare --dataset {wildcards.dataset}"
        " --originals {input:q} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule prepare_own:
    input:
        lambda w: plan.own_file(w.dataset),
    output:
        "results/data/{dataset}.csv",
    log:
        text="results/logs/prepare_own/{dataset}.log",
        timing="results/times/prepare_own/{dataset}.tsv",
    wildcard_constraints:
        dataset=own_tables.KEY_PATTERN,
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=fitting.mem_mb,
        runtime=fitting.runtime,
    params:
        options=lambda w: plan.own_options(w.dataset),
        seed=settings["seed"],
        pilot_size=settings["pilot_size"],
        code=step_code("prepare_own"),
    shell:
        "python3 -m scbounds.pipeline.steps prepare_own --file={input:q} --options {params.options:q}"
        " --seed {params.seed} --pilot-size {params.pilot_size} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule split:
    input:
        "results/data/{dataset}.csv",
    output:
        "results/splits/{dataset}.json",
    log:
        text="results/logs/split/{dataset}.log",
        timing="results/times/split/{dataset}.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        splits=lambda w: plan.splits(w.dataset),
        max_rows=lambda w: plan.max_rows(w.dataset),
        seed=settings["seed"],
        code=step_code("split"),
    shell:
        "python3 -m scbounds.pipeline.steps split --table {input:q} --splits {params.splits}"
        " --max-rows {params.max_rows} --seed {params.seed} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule data:
    input:
        expand(rules.split.output, dataset=plan.datasets),
