rule gather:
    input:
        lambda w: plan.parts(w.table),
    output:
        report("results/tables/{table}.csv", category="Tables"),
    log:
        text="results/logs/gather/{table}.log",
        timing="results/times/gather/{table}.tsv",
    wildcard_constraints:
        table="bounds|ensemble_size|sample_size|claims|published",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        order=lambda w: plan.parts(w.table),
        code=step_code("gather"),
    shell:
        "python3 -m scbounds.pipeline.steps gather --parts {input:q} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule summarise:
    input:
        "results/tables/bounds.csv",
    output:
        multiext("results/tables/{table}", ".csv", ".md", ".tex"),
    log:
        text="results/logs/summarise/{table}.log",
        timing="results/times/summarise/{table}.tsv",
    wildcard_constraints:
        table="summary|overview|spread|comparison",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("summarise"),
    shell:
        "python3 -m scbounds.pipeline.steps summarise --bounds {input:q} --table {wildcards.table}"
        " --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule typeset:
    input:
        "results/tables/{table}.csv",
    output:
        md="results/tables/{table}.md",
        tex="results/tables/{table}.tex",
    log:
        text="results/logs/typeset/{table}.log",
        timing="results/times/typeset/{table}.tsv",
    wildcard_constraints:
        table="claims|published",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("typeset"),
    shell:
        "python3 -m scbounds.pipeline.steps typeset --table {input:q} --md {output.md:q}"
        " --tex {output.tex:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule tables:
    input:
        expand(rules.gather.output, table=plan.gathered()),
        expand(rules.summarise.output, table=plan.summaries()),
        expand(rules.typeset.output, table=plan.typeset()),
