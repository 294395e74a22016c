report: "../report/workflow.rst"


# Snakemake does not watch the committed runs, which lie beside this workflow and not in the results.
REFERENCE = digest_of(*sorted(ROOT.glob("results/reference/**/*.*")))


rule tables:
    """Every table."""
    input:
        rules.tabulate.output,
        rules.tabulate_studies.output,
        rules.tabulate_sizes.output,


rule compare:
    """Check the tables against the committed reference run."""
    input:
        rules.tables.input,
        OWN_COVERAGE,
    output:
        "results/agreement.json",
    log:
        logged("compare/all"),
    benchmark:
        timed("compare/all")
    localrule: True
    conda:
        ENV
    params:
        config=lambda _: json.dumps(settings),
        reference=REFERENCE,
    shell:
        "step report.compare --tables {input:q} --config {params.config:q}"
        ' --reference "$SCBOUNDS_ROOT/results/reference" --out {output:q} 2> {log:q}'


rule manifest:
    """Record the config, versions, digests, seeds and times."""
    input:
        tables=expand(TABLE, dataset=jobs.datasets),
        splits=rules.data.input,
        timed=[*rules.figures.input, *rules.compare.output],
    output:
        "results/manifest.json",
    log:
        logged("manifest"),
    localrule: True
    conda:
        ENV
    params:
        config=lambda _: json.dumps(settings),
        jobs=jobs.timed(),
    shell:
        "step report.manifest --config {params.config:q} --tables {input.tables:q}"
        " --splits {input.splits:q} --jobs {params.jobs} --out {output:q} 2> {log:q}"


rule page:
    """Write the report, as one page that works offline."""
    input:
        tables=[*rules.tables.input, *OWN_COVERAGE],
        figures=rules.figures.input,
        own=expand(rules.prepare_own.output.about, dataset=jobs.own),
        agreement=rules.compare.output,
        manifest=rules.manifest.output,
    output:
        report("results/report.html", category="Report"),
    log:
        logged("page"),
    localrule: True
    conda:
        ENV
    shell:
        "step report.page --tables {input.tables:q} --figures {input.figures:q}"
        " --own {input.own:q} --agreement {input.agreement:q} --manifest {input.manifest:q}"
        " --out {output:q} 2> {log:q}"
