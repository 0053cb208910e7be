# The models that learn from labels. README.md says how to run this.
data: {format: sotu}        # Any data will do. It is not trained on.
targets: [plant]
random_words: 0
compute: {precision: bfloat16}
models:
  english:
    kind: sense_tuned
    train: {leave_out: evaluation_words.txt}
  english_small:
    kind: sense_tuned
    size: small
    train: {leave_out: evaluation_words.txt, rank: 32, masked: 0.5, log_odds: [0.36, 2.4]}
  first_stage:
    kind: sense_tuned
    checkpoint: FacebookAI/xlm-roberta-base
    train: {leave_out: evaluation_words.txt}
  large:
    kind: sense_tuned
    size: large
    train:
      leave_out: [evaluation_words.txt, benchmark_words.txt]
      layers: 18
      learning_rate: 0.0006
      semcor: 0.5
      glossed: [
        elexis-wsd.parquet, omw-examples.parquet, russian.parquet, finnish-propbank.parquet,
        wic-tsv-de.parquet,
      ]
