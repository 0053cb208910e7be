# A trial that is not shipped. docs/training.md has its figures.
data: {format: sotu}        # Any data will do. It is not trained on.
targets: [plant]
random_words: 0
compute: {precision: bfloat16}
models:
  distilled:
    kind: sense_tuned
    train:
      start: multilingual.safetensors
      leave_out: evaluation_words.txt
      rank: 24
      epochs: 1.5
      misspelled: 0.25
      distil:
        teacher: large.safetensors
        words: 16000
        respelled: [luther.parquet, herbals.parquet]
        text: [
          early_novels_de.txt, late_novels_de.txt, wikipedia_ar.txt, wikipedia_de.txt,
          wikipedia_fi.txt, wikipedia_ja.txt, wikipedia_ru.txt, wikipedia_tr.txt, wikipedia_zh.txt,
          parliament_da.txt, parliament_de.txt, parliament_es.txt, parliament_fr.txt,
          parliament_it.txt, parliament_nl.txt, parliament_pt.txt, parliament_sv.txt,
          verses_es.txt, verses_fi.txt, verses_ru.txt, verses_sv.txt,
        ]
