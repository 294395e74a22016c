rule compare:
    input:
        expand(rules.gather.output, table=plan.gathered(compared=True)),
    output:
        "results/agreement.json",
    log:
        text="results/logs/compare.log",
        timing="results/times/compare/all.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        config=lambda _: json.dumps(settings),
        # By content, not as an input, whose path would change when the checkout moves.
        reference=folder_fingerprint(ROOT / "results" / "reference"),
        code=step_code("compare"),
    shell:
        "python3 -m scbounds.pipeline.steps compare --tables {input:q} --config {params.config:q}"
        ' --reference "$SCBOUNDS_ROOT"/results/reference --out {output:q}'
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule manifest:
    input:
        tables=expand("results/data/{dataset}.csv", dataset=plan.datasets),
        splits=rules.data.input,
        timed=[*rules.tables.input, *rules.figures.input, *rules.compare.output],
    output:
        "results/manifest.json",
    log:
        "results/logs/manifest.log",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        config=lambda _: json.dumps(settings),
        times=[f"results/times/{rule}/{job}.tsv" for rule, job in plan.jobs()],
        code=step_code("manifest"),
    shell:
        "python3 -m scbounds.pipeline.steps manifest --config {params.config:q} --tables {input.tables:q}"
        ' --splits {input.splits:q} --times {params.times:q} --root "$SCBOUNDS_ROOT"'
        " --out {output:q} 2>&1 | tee {log:q}"


rule page:
    input:
        tables=rules.tables.input,
        figures=rules.figures.input,
        agreement="results/agreement.json",
        manifest="results/manifest.json",
    output:
        report("results/report.html", category="Report"),
    log:
        "results/logs/page.log",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("page"),
    shell:
        "python3 -m scbounds.pipeline.steps page --tables {input.tables:q} --figures {input.figures:q}"
        " --agreement {input.agreement:q} --manifest {input.manifest:q} --out {output:q}"
        " 2>&1 | tee {log:q}"


onsuccess:
    announce(Path("results/agreement.json"), Path("results/report.html"), started)
