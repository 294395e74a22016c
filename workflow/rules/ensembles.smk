use rule train as train_ensembles with:
    """Train only the single, bagged and boosted SCM and RCE network."""
    output:
        "results/ensembles/{dataset}/fits.json",
    log:
        logged("train_ensembles/{dataset}"),
    benchmark:
        timed("train_ensembles/{dataset}")
    params:
        learners=json.dumps(ENSEMBLES),


use rule evaluate as evaluate_ensembles with:
    """Evaluate those six learners."""
    input:
        fits=rules.train_ensembles.output,
    output:
        bounds="results/ensembles/{dataset}/bounds.csv",
        stages="results/ensembles/{dataset}/ensemble_size.csv",
    log:
        logged("evaluate_ensembles/{dataset}"),
    benchmark:
        timed("evaluate_ensembles/{dataset}")


use rule tabulate as tabulate_ensembles with:
    """Tabulate those six learners."""
    input:
        expand(rules.evaluate_ensembles.output, dataset=jobs.datasets),
    output:
        bounds="results/ensembles/bounds.csv",
        stages="results/ensembles/ensemble_size.csv",
        means=tables_named(["overview", "story"], "results/ensembles"),
    log:
        logged("tabulate/ensembles"),
    benchmark:
        timed("tabulate/ensembles")


use rule draw as draw_ensembles with:
    """Draw their certificates, and their bounds against the number of members."""
    input:
        rules.tabulate_ensembles.output,
    output:
        figures_named(figures_of(ENSEMBLES), "results/ensembles"),
    log:
        logged("draw/ensembles"),
    benchmark:
        timed("draw/ensembles")


rule ensembles:
    """The core of the paper alone, in results/ensembles/."""
    input:
        rules.tabulate_ensembles.output,
        rules.draw_ensembles.output,
        expand(rules.train_ensembles.output, dataset=jobs.datasets),
