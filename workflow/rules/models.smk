# From a Crowd with texts and its splits to predictions, scores, the annotator map and a model.


rule fetch_encoder:
    """Bring one encoder into the Hugging Face cache."""
    output:
        "results/encoders/{key}.json",
    log:
        "results/logs/fetch_encoder/{key}.log",
    benchmark:
        "results/benchmarks/fetch_encoder/{key}.tsv"
    localrule: True
    conda:
        ENV
    params:
        wanted=plan.encoder_to_fetch,
    shell:
        "step fetch_encoder {log:q} --wanted {params.wanted:q} --out {output:q}"


rule encode:
    """Cache the output of the layers that are not tuned, for all seeds, models and presets."""
    input:
        crowd=rules.normalise.output,
        encoder=lambda wildcards: plan.fetched(wildcards.dataset),
    output:
        "results/features/{dataset}/{key}.safetensors",
    log:
        "results/logs/encode/{dataset}/{key}.log",
    benchmark:
        "results/benchmarks/encode/{dataset}/{key}.tsv"
    conda:
        ENV
    threads: needs.encoding_threads
    resources:
        mem_mb=needs.encoding_memory,
        runtime=needs.encoding_minutes,
        gpu=needs.gpus,
    params:
        encoder=plan.encoding,
        device=plan.config.device,
        code=source_hash("encode"),
    shell:
        "step encode {log:q} --crowd {input.crowd:q} --encoder {params.encoder:q} "
        "--device {params.device:q} --out {output:q}"


rule train:
    """Fit one model on one split, and write its dev and test predictions."""
    input:
        unpack(plan.training_inputs()),
    output:
        pairs=RUN / "predictions/{dataset}/{model}/seed{seed}.parquet",
        juries=RUN / "predictions/{dataset}/{model}/seed{seed}.items.parquet",
        record=RUN / "predictions/{dataset}/{model}/seed{seed}.json",
    log:
        RUN / "logs/train/{dataset}/{model}/seed{seed}.log",
    benchmark:
        RUN / "benchmarks/train/{dataset}/{model}/seed{seed}.tsv"
    conda:
        ENV
    threads: needs.training().threads
    resources:
        mem_mb=needs.training().memory,
        runtime=needs.training().minutes,
        gpu=needs.gpus,
    params:
        experiments=plan.training(),
        code=source_hash("train"),
    shell:
        "step train {log:q} --experiments {params.experiments:q} "
        "--crowd {input.crowd:q} --split {input.split:q} "
        "--features {input.features:q} --inputs {input:q} "
        "--code {params.code:q} --out {output.pairs:q}"


# On cached features most fits are shorter than Python's start, so a seed's models share a job.
use rule train as train_frozen with:
    input:
        unpack(plan.training_inputs("single-task")),
    output:
        pairs=plan.frozen_outputs(".parquet"),
        juries=plan.frozen_outputs(".items.parquet"),
        record=plan.frozen_outputs(".json"),
    log:
        RUN / "logs/train_frozen/{dataset}/seed{seed}.log",
    benchmark:
        RUN / "benchmarks/train_frozen/{dataset}/seed{seed}.tsv"
    wildcard_constraints:
        dataset=plan.frozen_datasets,
    threads: 1
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes,
        gpu=needs.gpus,
    params:
        experiments=plan.frozen_experiments,
        code=source_hash("train"),


ruleorder: train_frozen > train


rule score:
    """Score every model's predictions on one split."""
    input:
        crowd=rules.normalise.output,
        split=rules.split.output,
        predictions=plan.predictions,
    output:
        RUN / "work/{dataset}/scores/seed{seed}.parquet",
    log:
        RUN / "logs/score/{dataset}/seed{seed}.log",
    benchmark:
        RUN / "benchmarks/score/{dataset}/seed{seed}.tsv"
    conda:
        ENV
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes,
    params:
        min_labels=plan.config.min_labels,
        code=source_hash("score"),
    shell:
        "step score {log:q} --crowd {input.crowd:q} --split {input.split:q} "
        "--predictions {input.predictions:q} --min-labels {params.min_labels:q} "
        "--out {output:q}"


rule embed:
    """Fit AART with synthetic annotators, for Figure 2."""
    input:
        unpack(plan.training_inputs("aart", refit=True)),
    output:
        RUN / "work/{dataset}/embedding.parquet",
    log:
        RUN / "logs/embed/{dataset}.log",
    benchmark:
        RUN / "benchmarks/embed/{dataset}.tsv"
    conda:
        ENV
    threads: needs.training("aart").threads
    resources:
        mem_mb=needs.training("aart").memory,
        runtime=needs.training("aart").minutes,
        gpu=needs.gpus,
    params:
        experiment=plan.training("aart"),
        code=source_hash("embed"),
    shell:
        "step embed {log:q} --experiment {params.experiment:q} "
        "--crowd {input.crowd:q} --split {input.split:q} "
        "--features {input.features:q} --chosen {input.chosen:q} --inputs {input:q} "
        "--code {params.code:q} --out {output:q}"


rule project:
    """Project the annotator vectors with UMAP."""
    input:
        plan.embeddings,
    output:
        RUN / "work/map.parquet",
    log:
        RUN / "logs/project.log",
    benchmark:
        RUN / "benchmarks/project.tsv"
    conda:
        ENV
    resources:
        mem_mb=needs.memory,
        runtime=needs.minutes,
    params:
        code=source_hash("project"),
    shell:
        "step project {log:q} --embeddings {input:q} --out {output:q}"


rule hold_out:
    """Fit the pooled model without some annotators, and score them as newcomers."""
    input:
        unpack(plan.training_inputs("pooled", refit=True)),
    output:
        RUN / "work/{dataset}/newcomers/seed{seed}.parquet",
    log:
        RUN / "logs/hold_out/{dataset}/seed{seed}.log",
    benchmark:
        RUN / "benchmarks/hold_out/{dataset}/seed{seed}.tsv"
    conda:
        ENV
    threads: needs.training("pooled").threads
    resources:
        mem_mb=needs.training("pooled").memory,
        runtime=needs.training("pooled").minutes,
        gpu=needs.gpus,
    params:
        experiment=plan.training("pooled"),
        code=source_hash("newcomers"),
    shell:
        "step newcomers {log:q} --experiment {params.experiment:q} "
        "--crowd {input.crowd:q} --split {input.split:q} "
        "--features {input.features:q} --chosen {input.chosen:q} --inputs {input:q} "
        "--code {params.code:q} --out {output:q}"


rule save_model:
    """Keep the model that seed 0 chose."""
    input:
        unpack(plan.training_inputs(plan.config.saved_model, refit=True)),
    output:
        described=RUN / "models/{dataset}/model.json",
        weights=RUN / "models/{dataset}/weights.safetensors",
    log:
        RUN / "logs/save_model/{dataset}.log",
    benchmark:
        RUN / "benchmarks/save_model/{dataset}.tsv"
    conda:
        ENV
    threads: needs.training(plan.config.saved_model).threads
    resources:
        mem_mb=needs.training(plan.config.saved_model).memory,
        runtime=needs.training(plan.config.saved_model).minutes,
        gpu=needs.gpus,
    params:
        experiment=plan.training(plan.config.saved_model),
        contents=plan.contents,
        code=source_hash("save_model"),
    shell:
        "step save_model {log:q} --experiment {params.experiment:q} "
        "--crowd {input.crowd:q} --split {input.split:q} "
        "--features {input.features:q} --chosen {input.chosen:q} --inputs {input:q} "
        "--code {params.code:q} --out {output.described:q} "
        "--contents {params.contents:q}"
