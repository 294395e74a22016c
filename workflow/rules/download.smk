rule download:
    """Fetch a set's original files and check their digests."""
    output:
        directory("results/originals/{dataset}"),
    log:
        logged("download/{dataset}"),
    benchmark:
        timed("download/{dataset}")
    localrule: True
    conda:
        ENV
    params:
        mirror=lambda _: settings["mirror"] or "",
        files=lambda w: repr(CATALOGUE[w.dataset].files),
    shell:
        "step data.download --dataset {wildcards.dataset} --mirror={params.mirror:q}"
        " --out {output:q} 2> {log:q}"
