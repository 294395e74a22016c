rule draw_certificates:
    input:
        "results/tables/bounds.csv",
    output:
        "results/figures/{figure}.pdf",
        report("results/figures/{figure}.png", category="Figures"),
    log:
        text="results/logs/draw/{figure}.log",
        timing="results/times/draw/{figure}.tsv",
    wildcard_constraints:
        figure="certificates(_[a-z]+)?",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("draw_certificates"),
    shell:
        "python3 -m scbounds.pipeline.steps draw_certificates --bounds {input:q}"
        " --figure {wildcards.figure} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule draw_region:
    input:
        "results/tables/bounds.csv",
    output:
        "results/figures/region.pdf",
        report("results/figures/region.png", category="Figures"),
    log:
        text="results/logs/draw/region.log",
        timing="results/times/draw/region.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("draw_region"),
    shell:
        "python3 -m scbounds.pipeline.steps draw_region --bounds {input:q} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule draw_ensemble_size:
    input:
        "results/tables/ensemble_size.csv",
    output:
        "results/figures/ensemble_size_{learner}.pdf",
        report("results/figures/ensemble_size_{learner}.png", category="Figures"),
    log:
        text="results/logs/draw/ensemble_size_{learner}.log",
        timing="results/times/draw/ensemble_size_{learner}.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("draw_ensemble_size"),
    shell:
        "python3 -m scbounds.pipeline.steps draw_ensemble_size --stages {input:q}"
        " --learner {wildcards.learner} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule draw_plane:
    output:
        "results/figures/plane.pdf",
        report("results/figures/plane.png", category="Figures"),
    log:
        text="results/logs/draw/plane.log",
        timing="results/times/draw/plane.tsv",
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        seed=settings["seed"],
        code=step_code("draw_plane"),
    shell:
        "python3 -m scbounds.pipeline.steps draw_plane --seed {params.seed} --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule draw_claim:
    input:
        "results/studies/{claim}.csv",
    output:
        "results/figures/claim_{claim}.pdf",
        report("results/figures/claim_{claim}.png", category="Figures"),
    log:
        text="results/logs/draw/claim_{claim}.log",
        timing="results/times/draw/claim_{claim}.tsv",
    localrule: True
    conda:
        "../envs/scbounds.yaml"
    threads: 1
    resources:
        mem_mb=light.mem_mb,
        runtime=light.runtime,
    params:
        code=step_code("draw_claim"),
    shell:
        "python3 -m scbounds.pipeline.steps draw_claim --claim {wildcards.claim} --measurements {input:q}"
        " --out {output:q}"
        " --timing {log.timing:q} 2>&1 | tee {log.text:q}"


rule figures:
    input:
        expand(
            "results/figures/{name}.{suffix}",
            name=plan.figures(),
            suffix=["pdf", "png"],
        ),
