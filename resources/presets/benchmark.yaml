# The field's benchmarks, for `sensedrift benchmark`. docs/accuracy.md says where the sets are from.
# The keys at the top hold for every set. A set takes any key of a config, and its paths start
# from this file's folder, or from --data.
models:
  base: {kind: sense_tuned}
  small: {kind: sense_tuned, size: small}

sets:
  dwug_en:
    language: en
    data: {format: wug, path: dwug_en}
    published:              # by Periti and Tahmasebi (2024); for English, with version 2.0.1
      XL-LEXEME: {spearman: .886, ari: .273}
      BERT: {spearman: .563}
  discowug:
    language: de
    data: {format: wug, path: discowug}
  dwug_de_compounds:
    language: de
    data: {format: wug, path: dwug_de_compounds}
  nordiachange_1:
    language: "no"
    data: {format: wug, path: nordiachange_1}
    published:
      XL-LEXEME: {spearman: .659}
  chiwug:
    language: zh
    lemmatize: false
    data: {format: wug, path: chiwug}
    published:
      XL-LEXEME: {spearman: .731}
  rusemshift_1:
    language: ru
    data: {format: wug, path: rusemshift_1}

  # Finnish of 1543–1750. The old uses' senses are given, and the new ones are to follow.
  old_finnish:
    language: fi
    data: {format: uses, path: axolotl/axolotl.dev.fi.tsv.xz, columns: {text: example}}
    labelled: old

  # Real periods differ in their topics, which must not count as a change of meaning. The lists
  # are model-labelled.
  real_en:
    language: en
    data: {format: sotu}
    periods: {early: [1790, 1899], late: [1946, 2026]}
    steady: [
      month, week, year, day, child, food, school, city, river, money, soldier, island, citizen,
      farmer, war, family, road, ship, tax, hospital, population, death, enemy, disease, crime,
      protect, improve, increase, important, difficult,
      woman, friend, danger, effort, decision, treaty, believe, necessary, large, ocean, century,
      election, water, forest, wage, debt, parent, winter, dollar, reduce, prevent, young, town,
      mile, peace, teacher,
      decade, hour, summer, father, worker, neighbor, nation, continent, lake, fish, oil, bridge,
      prison, university, lawyer, price, loan, income, poverty, freedom, mistake, victory, destroy,
      buy, build, agree, remember, dangerous, rapid, wise,
    ]
    changed: [
      plant, address, race, energy, space, challenge, intelligence, outstanding, economy, issue,
      mission, record, cut, character, class, train, station, draft, security, industry,
    ]
  unseen_en:                # The same, with words that were kept out of the fitting.
    language: en
    data: {format: sotu}
    periods: {early: [1790, 1899], late: [1946, 2026]}
    steady: [
      people, army, navy, law, salary, expense, cost, problem, purpose, opinion, hope, fear, truth,
      history, future, wealth, region, border, citizenship, education, encourage, propose, begin,
      continue, provide, enact, small, strong, recent, impossible, morning, evening, village,
      mountain, harbor, coast, soil, crop, cattle, wheat, coal, gold, iron, railroad, weapon,
      sailor, veteran, widow, mother, son, student, college, library, church, religion, language,
      newspaper, murder, violence, punishment, prisoner, jury, senator, governor, mayor, candidate,
      voter, ally, hunger, sickness, courage, honest, careful, fortunate, happy, expensive, foreign,
      annual, sell, borrow, teach, die, defend, forget, discuss,
    ]
    changed: [
      drive, launch, frontier, climate, deal, premium, agency, commit, facility, critical,
      discrimination, abuse, waste, fix, welfare, mass, area, approach, revolution, test,
    ]
  real_de:
    language: de
    data: {format: text, lines: paragraphs, path: eltec_deu/texts}
    periods: {early: [1840, 1859], late: [1900, 1920]}
    steady: [
      Monat, Woche, Jahr, Kind, Schule, Vater, Baum, Wasser, Nacht, Pferd, Tisch, Geld, Hund, Dorf,
      Arzt, Krieg, schlafen, trinken, kalt, langsam,
      Schwester, Winter, Wald, Brot, Blume, Stadt, Wein, Buch, Soldat, Meer, weinen, jung,
      Stunde, Sommer, Tochter, Garten, Schnee, Berg, Onkel, singen,
      Minute, Mädchen, Stuhl, Vogel, Regen, Wolke, essen, müde,
    ]
    changed: [Zug, billig, Bahn]

  # A host is left alone once, and takes 10%, 20% and 40% of its uses from each of its donors.
  planted_en:
    language: en
    data: {format: sotu}
    periods: {early: [1840, 1879], late: [1880, 1915]}
    uses_per_period: 50
    donors:                 # host: [an unrelated word, a related one]
      vessel: [opinion, railroad]
      island: [wage, coast]
      tariff: [soldier, pension]
      coin: [tribe, bond]
      tribe: [payment, nation]
      statute: [coast, judgment]
      port: [pension, canal]
      revenue: [school, currency]
      war: [product, dispute]
      minister: [silver, judge]
      mail: [danger, railway]
      labor: [boundary, capital]
      peace: [acre, friendship]
      citizen: [reduction, employee]
      territory: [investigation, forest]
      commerce: [battle, agriculture]
  planted_de:
    language: de
    data: {format: text, lines: paragraphs, path: eltec_deu/texts}
    periods: {early: [1840, 1859], late: [1900, 1920]}
    uses_per_period: 50
    donors:
      Gesicht: [Reise, Körper]
      Mutter: [Fenster, Tochter]
      Zimmer: [Angst, Garten]
      Fenster: [Freund, Treppe]
      Sonne: [Brief, Feuer]
      Brief: [Garten, Gespräch]
      Bett: [Wahrheit, Stuhl]
      Wagen: [Stimme, Zug]
      Bruder: [Luft, Freund]
      Kirche: [Lippe, Wohnung]
      Stimme: [Mantel, Blick]
      Abend: [Stein, Stunde]
      Mund: [Kunst, Stirn]
      Traum: [Diener, Schlaf]
      Glück: [Mauer, Hoffnung]
      König: [Wind, Priester]
