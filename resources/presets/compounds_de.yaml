# The study of Jenkins, Miletić and Schulte im Walde (2025), with their periods and targets.
# Copy this file, and fill in what is marked PATH. docs/papers.md explains the keys.
language: de
data:
  format: dta
  path: PATH/dta
periods: {early: [1700, 1759], late: [1870, 1909]}
targets: [
  Bergwerk, Bildhauer, Brunnenwasser, {name: Eifersucht, modifier: Eifer}, Eisenwerk, Feldzug,
  Feuerwerk, Gesichtszug, Grundfläche, Hausstand, Heerführer, Kartenspiel, Kinderspiel, Kreuzzug,
  Leinöl, Mauerwerk, Meerwasser, Murmeltier, Rechtsstreit, Rehbock, Ruhestand, Salzwasser,
  Schauspiel, Seewasser, Sonnenblume, Sonnenlicht, Sonnenschein, Sonnenstrahl, Sonnenuhr,
  Stockwerk, Streitsache, Stückwerk, Sündenfall, Tagewerk, Trauerspiel, Triebwerk, Uhrwerk,
  Windspiel, Wortspiel, Wunderwerk, Zeughaus, Ziegenbock, Zitronensaft]
uses_per_period: 500
random_words: 0

models:
  second_order: {kind: random_indexing}
  bert:
    kind: transformer
    checkpoint: google-bert/bert-base-german-cased
    view: lemma
    layers: [1, 2, 3, 4]
    adapt: {steps: 1000, learning_rate: 5e-5}   # The study names no number of steps.
  both: {kind: concatenation, parts: [bert, second_order]}

compounds:
  settings: [compounds, modifier, head, modifier_family, head_family]
  senses: [4, 32]
