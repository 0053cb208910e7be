"use strict";
// Release 0.2 kept a name for each use in the browser, or null for an excluded one.

function upgradeCorrections(corrections) {
  const place = `sensedrift ${location.pathname}`;
  const stored = corrections.kept && localStorage.getItem(place);
  if (!stored) return;
  const { shown, page: { uses } } = corrections;
  const labels = new Map(JSON.parse(stored));
  const asRead = (name) => name && straight(name).replace(/^(\d+)[.,]0$/, "$1");
  for (const use of uses) {
    const name = use.excluded ? null : use.decided ? shown.senseOf(use).name : undefined;
    if (labels.has(use.id) && asRead(labels.get(use.id)) === asRead(name)) labels.delete(use.id);
  }
  // One name for all of a sense's sampled uses came from Rename or Merge.
  const wholes = new Map();
  for (const sense of shown.listed) {
    const sampled = uses.filter((use) => use.sampled && shown.senseOf(use) === sense && labels.get(use.id) !== null);
    const names = new Set(sampled.map((use) => labels.get(use.id)));
    if (names.size !== 1 || names.has(undefined)) continue;
    wholes.set(sense, ...names);
    for (const use of sampled) labels.delete(use.id);
  }
  const bearers = new Map(shown.listed.filter((sense) => sense.name && !wholes.has(sense)).map((sense) => [sense.name, sense]));
  for (const [sense, name] of wholes) {
    if (bearers.has(name)) corrections.merge(sense, bearers.get(name));
    else corrections.rename(sense, name);
    bearers.set(name, bearers.get(name) ?? { ...sense, name });
  }
  const act_table = `an earlier page (${newId()})`;
  for (const [name, entries] of Map.groupBy(labels, ([, own]) => own)) {
    const about = name === null ? { sense_act: "exclude" } : { sense_act: "label", sense: name, act_table };
    corrections.add(entries.map(([use_id]) => ({ ...about, use_id })));
  }
  if (corrections.kept) localStorage.removeItem(place);
}
