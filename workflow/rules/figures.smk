rule draw:
    """Draw the certificates beside the test risks."""
    input:
        rules.tabulate.output,
        rules.tabulate_sizes.output,
    output:
        figures_named(jobs.figures()),
    log:
        logged("draw/certificates"),
    benchmark:
        timed("draw/certificates")
    localrule: True
    conda:
        ENV
    threads: LAST_JOBS
    params:
        width=settings["figure_width"],
    shell:
        "step figures.draw --tables {input:q} --width {params.width} --out {output:q} 2> {log:q}"


use rule draw as draw_claims with:
    """Draw what the studies measured."""
    input:
        expand(MEASUREMENTS, claim=jobs.claims()),
        OWN_COVERAGE,
        rules.fit_plane.output,
    output:
        figures_named(jobs.study_figures()),
    log:
        logged("draw/claims"),
    benchmark:
        timed("draw/claims")


rule figures:
    """Every figure, as PNG and PDF."""
    input:
        rules.draw.output,
        rules.draw_claims.output,
