TABLE = "results/data/{dataset}.csv"


rule prepare:
    """Turn the originals, or the bundled copy, into a table of numbers."""
    input:
        rules.download.output if jobs.downloads else [],
    output:
        TABLE,
    log:
        logged("prepare/{dataset}"),
    benchmark:
        timed("prepare/{dataset}")
    wildcard_constraints:
        dataset="|".join(CATALOGUE),
    priority: AT_ONCE
    localrule: True
    conda:
        ENV
    shell:
        "step data.prepare --dataset {wildcards.dataset} --originals {input:q}"
        " --out {output:q} 2> {log:q}"


# A file of the user's is not an input: Snakemake would miss a replacement that has an older date,
# and would read braces in its name as wildcards.
rule prepare_own:
    """Turn a user's table into numbers."""
    input:
        download=lambda w: (
            [jobs.own_file(w.dataset)] if w.dataset in jobs.fetched() else []
        ),
    output:
        table=TABLE,
        about="results/data/{dataset}.json",
    log:
        logged("prepare/{dataset}"),
    benchmark:
        timed("prepare/{dataset}")
    wildcard_constraints:
        dataset=own_tables.KEY_PATTERN,
    priority: AT_ONCE
    conda:
        ENV
    params:
        name=lambda w: jobs.names[w.dataset],
        file=lambda w: jobs.own_file(w.dataset),
        contents=lambda w: jobs.own_contents(w.dataset),
        options=lambda w: jobs.own_options(w.dataset),
        seed=settings["seed"],
        pilot_size=settings["pilot_size"],
    shell:
        "step own_table.prepare --name={params.name:q} --file={params.file:q}"
        " --options {params.options:q}"
        " --seed {params.seed} --pilot-size {params.pilot_size} --out {output.table:q}"
        " --about {output.about:q} 2>&1 | tee {log:q}"


# Every rule that fits takes these, so that a hazard in any table stops the run before the first fit.
# They must not be ancient(): while one is made again, Snakemake would miss a job's other changes.
CHECKED = expand(rules.prepare_own.output.about, dataset=jobs.own)
