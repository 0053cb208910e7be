# The demo: which words changed in the US State of the Union addresses?
# For your own text, see docs/own-corpus.md.
language: en
data:
  format: sotu
periods:                # inclusive years
  early: [1790, 1899]
  late: [1946, 2026]
targets: [address, article, challenge, class, credit, energy, engine, field, issue, market, plant,
          post, race, river, union]
uses_per_period: 50
random_words: 20        # they show what ordinary drift is; few, to keep the demo short

# This corpus has no gold. So a known share of each host's late uses is replaced by uses of its
# donor, which makes change of a known size. A host alone is an unchanged control.
planted:
  - {host: citizen}
  - {host: law}
  - {host: peace}
  - {host: nation}
  - {host: treaty, donor: school, share: 0.2}
  - {host: debt, donor: family, share: 0.4}
  - {host: war, donor: budget, share: 0.6}
  - {host: country, donor: dollar, share: 0.8}

models:                 # the first is the primary one
  sense_tuned: {kind: sense_tuned}
  bert: {kind: transformer, checkpoint: google-bert/bert-base-uncased, view: token, layers: [1, 12]}
  word2vec: {kind: word2vec}
  ppmi_svd: {kind: ppmi_svd, dimensions: 100}
