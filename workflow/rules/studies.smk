MEASUREMENTS = "results/studies/{claim}.csv"
VERDICTS = "results/studies/verdicts/{claim}.csv"
OWN_COVERAGE = (
    ["results/studies/own_coverage.csv"] if jobs.additions.are_simulated else []
)
FITS = expand(rules.train.output, dataset=jobs.datasets)


rule study:
    """Test the claims about the certificates."""
    input:
        fits=FITS,
        # Not the joined table, which a change to any caption writes again.
        bounds=expand(rules.evaluate.output.bounds, dataset=jobs.datasets),
    output:
        measurements=expand(MEASUREMENTS, claim=jobs.claims("bounds")),
        verdicts=expand(VERDICTS, claim=jobs.claims("bounds")),
    log:
        logged("study/bounds"),
    benchmark:
        timed("study/bounds")
    conda:
        ENV
    threads: LAST_JOBS
    params:
        seed=settings["seed"],
    shell:
        "step studies.study --bounds {input.bounds:q} --fits {input.fits:q}"
        " --seed {params.seed} --measurements {output.measurements:q}"
        " --verdicts {output.verdicts:q} 2> {log:q}"


use rule study as study_fits with:
    """Test the claims about learning, which do not depend on delta."""
    input:
        fits=FITS,
        bounds=[],
    output:
        measurements=expand(MEASUREMENTS, claim=jobs.claims("posteriors")),
        verdicts=expand(VERDICTS, claim=jobs.claims("posteriors")),
    log:
        logged("study/fits"),
    benchmark:
        timed("study/fits")


rule simulate:
    """Count how often each bound fails where the true risk is known."""
    input:
        checked=CHECKED,
    output:
        measurements=expand(MEASUREMENTS, claim=jobs.claims("nothing")),
        verdicts=expand(VERDICTS, claim=jobs.claims("nothing")),
    log:
        logged("study/simulations"),
    benchmark:
        timed("study/simulations")
    priority: effort.simulating(jobs)
    conda:
        ENV
    threads: cores(effort.cores_for(jobs, effort.simulating(jobs)))
    params:
        samples=settings["coverage_samples"],
        seed=settings["seed"],
    shell:
        "step studies.simulate --samples {params.samples} --seed {params.seed}"
        " --measurements {output.measurements:q} --verdicts {output.verdicts:q} 2> {log:q}"


rule simulate_own:
    """Count the same for the user's bounds, schemes and weights."""
    input:
        checked=CHECKED,
    output:
        OWN_COVERAGE,
    log:
        logged("simulate_own/all"),
    benchmark:
        timed("simulate_own/all")
    conda:
        ENV
    params:
        own=lambda _: json.dumps(
            {key: settings[key] for key in ("own_bounds", "own_learners")}
        ),
        code=[OWN_BOUNDS_CODE, OWN_LEARNERS_CODE],
        samples=settings["coverage_samples"],
        seed=settings["seed"],
        cost=settings["abstain_cost"],
    shell:
        "step own_coverage.simulate --own {params.own:q} --samples {params.samples}"
        " --seed {params.seed} --abstain-cost {params.cost} --out {output:q} 2> {log:q}"


rule fit_plane:
    """Fit an SCM and an RCE network on points in the plane."""
    input:
        checked=CHECKED,
    output:
        rows="results/studies/plane_rows.csv",
        grid="results/studies/plane_grid.csv",
    log:
        logged("fit_plane/all"),
    benchmark:
        timed("fit_plane/all")
    localrule: True
    conda:
        ENV
    params:
        seed=settings["seed"],
    shell:
        "step plane.fit --seed {params.seed} --rows {output.rows:q} --grid {output.grid:q}"
        " 2> {log:q}"


rule reproduce:
    """Repeat the companion papers' experiments on one set."""
    input:
        table=TABLE,
        checked=CHECKED,
    output:
        "results/studies/published/{dataset}.csv",
    log:
        logged("reproduce/{dataset}"),
    benchmark:
        timed("reproduce/{dataset}")
    # Little waits for it, so it fills the cores that the last studies and figures leave idle.
    priority: -1
    conda:
        ENV
    params:
        seed=settings["seed"],
        scope=settings["published"],
    shell:
        "step published.reproduce --dataset {wildcards.dataset} --table {input.table:q}"
        " --seed {params.seed} --scope {params.scope} --out {output:q} 2> {log:q}"


use rule tabulate as tabulate_studies with:
    """Join the verdicts, and the comparisons with published errors."""
    input:
        expand(VERDICTS, claim=jobs.claims()),
        expand(rules.reproduce.output, dataset=jobs.published()),
    output:
        tables_named(jobs.typeset()),
    log:
        logged("tabulate/studies"),
    benchmark:
        timed("tabulate/studies")
    params:
        order=[jobs.claims(), jobs.published()],
