rule download:
    """Fetch a set's original files and check their digests."""
    output:
        directory("results/originals/{dataset}"),
    log:
        logged("download/{dataset}"),
    benchmark:
        timed("download/{dataset}")
    wildcard_constraints:
        dataset="|".join(CATALOGUE),
    priority: AT_ONCE
    localrule: True
    conda:
        ENV
    params:
        mirror=lambda _: settings["mirror"] or "",
        files=lambda w: repr(CATALOGUE[w.dataset].files),
    shell:
        "step download.originals --dataset {wildcards.dataset} --mirror={params.mirror:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule download_own:
    """Fetch a user's table and check its digest."""
    output:
        "results/downloads/{dataset}",
    log:
        logged("download_own/{dataset}"),
    benchmark:
        timed("download_own/{dataset}")
    wildcard_constraints:
        dataset=matching(jobs.fetched()),
    # A wrong checksum should stop the run before anything is fitted.
    priority: 2
    localrule: True
    conda:
        ENV
    params:
        name=lambda w: jobs.names[w.dataset],
        url=lambda w: jobs.own_entry(w.dataset)["url"],
        sha256=lambda w: jobs.own_entry(w.dataset)["sha256"],
    shell:
        "step download.own_table --name={params.name:q} --url={params.url:q}"
        " --sha256 {params.sha256} --out {output:q} 2> {log:q}"
