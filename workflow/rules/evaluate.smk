rule evaluate:
    """Compute the bounds from each stored fit's evidence."""
    input:
        fits=rules.train.output,
    output:
        bounds="results/evaluations/{dataset}/bounds.csv",
        stages="results/evaluations/{dataset}/ensemble_size.csv",
    log:
        logged("evaluate/{dataset}"),
    benchmark:
        timed("evaluate/{dataset}")
    conda:
        ENV
    params:
        delta=settings["delta"],
        cost=settings["abstain_cost"],
        own=lambda _: json.dumps(settings["own_bounds"]),
        own_code=OWN_BOUNDS_CODE,
    shell:
        "step evaluation.evaluate --fits {input.fits:q} --own {params.own:q}"
        " --delta {params.delta} --abstain-cost {params.cost} --bounds {output.bounds:q}"
        " --stages {output.stages:q} 2> {log:q}"


rule tabulate:
    """Join the sets' results, and take means over splits."""
    input:
        expand(rules.evaluate.output, dataset=jobs.datasets),
    output:
        bounds=report("results/tables/bounds.csv", category="Tables"),
        stages=report("results/tables/ensemble_size.csv", category="Tables"),
        means=tables_named(jobs.summaries()),
    log:
        logged("tabulate/means"),
    benchmark:
        timed("tabulate/means")
    localrule: True
    conda:
        ENV
    params:
        order=jobs.datasets,
    shell:
        "step tables.tabulate --parts {input:q} --out {output:q} 2> {log:q}"
