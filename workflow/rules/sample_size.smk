rule nest:
    """Cut each split's training rows to the sample sizes."""
    input:
        rules.split.output,
    output:
        "results/sample_size/{dataset}/splits.json",
    log:
        logged("nest/{dataset}"),
    benchmark:
        timed("nest/{dataset}")
    priority: AT_ONCE
    localrule: True
    conda:
        ENV
    params:
        sizes=lambda w: jobs.sample_sizes(w.dataset),
    shell:
        "step data.nest --splits {input:q} --sizes {params.sizes} --out {output:q} 2> {log:q}"


use rule train as train_sizes with:
    """Train at each sample size."""
    input:
        table=TABLE,
        splits=rules.nest.output,
        checked=CHECKED,
    output:
        "results/sample_size/{dataset}/fits.json",
    log:
        logged("train_sizes/{dataset}"),
    benchmark:
        timed("train_sizes/{dataset}")
    priority: lambda w: effort.training_sizes(jobs, w.dataset)
    threads: lambda w: cores(effort.cores_for(jobs, effort.training_sizes(jobs, w.dataset)))
    params:
        learners=lambda w: json.dumps(jobs.compared_learners(w.dataset)),


use rule evaluate as evaluate_sizes with:
    """Evaluate at each sample size."""
    input:
        fits=rules.train_sizes.output,
        # The whole training set is one of the sizes, and is fitted there.
        whole=rules.train.output,
    output:
        bounds="results/sample_size/{dataset}/bounds.csv",
        stages=temp("results/sample_size/{dataset}/ensemble_size.csv"),
    log:
        logged("evaluate_sizes/{dataset}"),
    benchmark:
        timed("evaluate_sizes/{dataset}")


use rule tabulate as tabulate_sizes with:
    """Join the sets' results at each sample size."""
    input:
        expand(rules.evaluate_sizes.output.bounds, dataset=jobs.nested()),
    output:
        [report("results/tables/sample_size.csv", category="Tables")]
        if jobs.nested()
        else [],
    log:
        logged("tabulate/sizes"),
    benchmark:
        timed("tabulate/sizes")
    params:
        order=jobs.nested(),
