# A trial that is not shipped. docs/training.md has its figures.
data: {format: sotu}        # Any data will do. It is not trained on.
targets: [plant]
random_words: 0
compute: {precision: bfloat16}
models:
  glossed:
    kind: sense_tuned
    train:
      start: multilingual.safetensors
      leave_out: [evaluation_words.txt, other_evaluation_words.txt]
      rank: 24
      epochs: 0.7
      learning_rate: 0.0006
      semcor: 0.25
      glossed: [
        elexis-wsd.parquet, omw-examples.parquet, littre.parquet, russian.parquet,
        finnish-propbank.parquet, wic-tsv-de.parquet,
      ]
