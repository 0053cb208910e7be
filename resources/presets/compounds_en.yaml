# The study of Jenkins, Miletić and Schulte im Walde (2025), with their periods and targets.
# Copy this file, and fill in what is marked PATH. docs/papers.md explains the keys.
language: en
data:
  format: coha
  path: PATH/ccoha
periods: {early: [1830, 1859], late: [1980, 2009]}
targets: [
  field work, insurance company, nest egg, silver spoon, winter solstice, bank account,
  wedding day, brick wall, fairy tale, mother tongue, love song, balance sheet, foot soldier,
  pocket book, market place, gold mine, elbow room, ground floor, calendar month]
uses_per_period: 500
random_words: 0

models:
  second_order: {kind: random_indexing}
  bert:
    kind: transformer
    checkpoint: google-bert/bert-base-uncased
    view: lemma
    layers: [1, 2, 3, 4]
    adapt: {steps: 1000, learning_rate: 5e-5}   # The study names no number of steps.
  both: {kind: concatenation, parts: [bert, second_order]}

compounds:
  settings: [compounds, modifier, head, modifier_family, head_family]
  senses: [4, 32]
  # With the ratings of Reddy et al. (2011) and Cordeiro et al. (2019), add:
  # compositionality: [reddy2011.txt, cordeiro2019_90.txt, cordeiro2019_ext.txt]
