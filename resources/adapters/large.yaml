# The shipped large model. README.md says how to run this.
data: {format: sotu}        # Any data will do. It is not trained on.
targets: [plant]
random_words: 0
compute: {precision: bfloat16}
models:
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
