# sensedrift: from dated text to change scores, their evaluation and a report.


include: "workflow/rules/common.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/type_vectors.smk"
include: "workflow/rules/discovery.smk"
include: "workflow/rules/uses.smk"
include: "workflow/rules/background.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/vectors.smk"
include: "workflow/rules/senses.smk"
include: "workflow/rules/occurrences.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/compounds.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/results.smk"


rule all:
    default_target: True
    input:
        rules.discover.output if CONFIG.discovery else [],
        rules.tables.output,
        rules.evaluate.output,
        rules.report.output,
        rules.record.output,
