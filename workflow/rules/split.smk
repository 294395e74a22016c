rule split:
    """Deal the rows at random into training and test rows."""
    input:
        TABLE,
    output:
        "results/splits/{dataset}.json",
    log:
        logged("split/{dataset}"),
    benchmark:
        timed("split/{dataset}")
    priority: AT_ONCE
    localrule: True
    conda:
        ENV
    params:
        splits=lambda w: jobs.splits(w.dataset),
        max_rows=lambda w: jobs.max_rows(w.dataset),
        share=lambda w: jobs.train_share(w.dataset),
        seed=settings["seed"],
    shell:
        "step data.split --table {input:q} --splits {params.splits} --share {params.share}"
        " --max-rows {params.max_rows} --seed {params.seed} --out {output:q} 2> {log:q}"


rule data:
    """The prepared tables and their splits."""
    input:
        expand(rules.split.output, dataset=jobs.datasets),
