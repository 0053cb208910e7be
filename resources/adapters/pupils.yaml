# The models that learn from the large one. README.md says how to run this.
data: {format: sotu}        # Any data will do. It is not trained on.
targets: [plant]
random_words: 0
compute: {precision: bfloat16}
models:
  multilingual:
    kind: sense_tuned
    train:
      start: first_stage.safetensors
      leave_out: evaluation_words.txt
      rank: 24
      epochs: 1.5
      misspelled: 0.25
      cut: 0.3
      distil: &lessons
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
  multilingual_small:
    kind: sense_tuned
    checkpoint: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    train:
      leave_out: evaluation_words.txt
      layers: 8
      rank: 48
      epochs: 3
      learning_rate: 0.002
      misspelled: 0.15
      contrast: 3
      cut: 0.35
      log_odds: [-0.57, 1.28]
      distil: *lessons
