# The experiments of Laicher (2020). Copy this file, and fill in the four paths marked PATH.
# docs/papers.md explains the keys.
language: en
data:                       # the annotated uses, as Word Usage Graphs (DWUG EN)
  format: wug
  path: PATH/dwug_en
corpus:                     # for pseudowords and random words
  format: coha
  path: PATH/ccoha
  periods: {early: [1810, 1860], late: [1960, 2010]}
reference:                  # for counts and IDF
  format: ukwac
  path: PATH/ukwac
# The thesis scored against SemEval's gold. To do so too, add:
# gold:
#   semeval: {graded: truth/graded.txt, binary: truth/binary.txt}

models:
  bert_token: {kind: transformer, checkpoint: google-bert/bert-base-uncased, view: token, layers: [1, 12]}
  bert_lemma: {kind: transformer, checkpoint: google-bert/bert-base-uncased, view: lemma, layers: [1, 12]}
  w2v_token: &google_news
    kind: word2vec
    path: PATH/GoogleNews-vectors-negative300.bin
    view: token
    weighting: none         # as in the thesis's program; its text implies idf
  w2v_lemma: {<<: *google_news, view: lemma}
  ppmi_svd: {kind: ppmi_svd, window: 20, dimensions: 100, alpha: 1, gamma: 0}

random_words: 300
change:
  deviations: {bert_token: 3}
  sense_limits: [1, 11]     # fewer than 2 uses in one period, and more than 10 in the other

experiments: [sense_clustering, graded_change, binary_change, influences, gold_senses]
pseudowords: {pairs: thesis, min_uses: 100, max_uses: 1000, runs: 10, models: [bert_lemma, w2v_lemma, ppmi_svd]}
layers: {model: bert_lemma, sets: [[1], [12], [1, 12], [9, 10, 11, 12]]}
plots:
  - {target: monetary/gothic, model: w2v_lemma}
  - {target: bag_nn, model: w2v_lemma}
  - {target: plane_nn, model: w2v_lemma}
  - {target: record_nn, model: bert_token}

published_by: Laicher (2020), against SemEval's gold for 37 words and the uses annotated by 2020
published:                  # Tables 3 to 7
  pseudowords:
    ari: {bert_lemma: .44, w2v_lemma: .27, ppmi_svd: .24}
    ari_sd: {bert_lemma: .13, w2v_lemma: .04, ppmi_svd: .06}
    acc: {bert_lemma: .80, w2v_lemma: .74, ppmi_svd: .72}
    acc_sd: {bert_lemma: .08, w2v_lemma: .03, ppmi_svd: .04}
  sense_clustering:
    ari kmeans: {bert_token: .06, bert_lemma: .07, w2v_token: .03, w2v_lemma: .04, ppmi_svd: .03}
    acc kmeans: {bert_token: .65, bert_lemma: .61, w2v_token: .61, w2v_lemma: .64, ppmi_svd: .52}
    ari ward: {bert_token: .08, bert_lemma: .15, w2v_token: .12, w2v_lemma: .13, ppmi_svd: .09}
    acc ward: {bert_token: .64, bert_lemma: .83, w2v_token: .72, w2v_lemma: .78, ppmi_svd: .67}
  graded_change:
    apd: {bert_token: .653, bert_lemma: .342, w2v_token: .364, w2v_lemma: .408, ppmi_svd: .471}
    prt: {bert_token: .342, bert_lemma: .159, w2v_token: .342, w2v_lemma: .176, ppmi_svd: .183}
    jsd_kmeans: {bert_token: .116, bert_lemma: .112, w2v_token: .010, w2v_lemma: .010, ppmi_svd: .007}
    jsd_ward: {bert_token: .268, bert_lemma: .197, w2v_token: .002, w2v_lemma: .069, ppmi_svd: .075}
  binary_change:
    apd: {bert_token: .750, bert_lemma: .435, w2v_token: .564, w2v_lemma: .629, ppmi_svd: .563}
    prt: {bert_token: .667, bert_lemma: .385, w2v_token: .556, w2v_lemma: .600, ppmi_svd: .605}
    jsd_kmeans: {bert_token: .417, bert_lemma: .348, w2v_token: .308, w2v_lemma: .348, ppmi_svd: .563}
    jsd_ward: {bert_token: .556, bert_lemma: .480, w2v_token: .174, w2v_lemma: .296, ppmi_svd: .457}
  influences:
    position: {influence: .721, actual: .685, random: .506}
    form: {influence: .871, actual: .650, random: .440}
    names: {influence: .547, actual: .667, random: .446}
    period: {influence: .561, actual: .667, random: .552}
