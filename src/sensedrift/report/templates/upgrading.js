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
  const isPlaced = !corrections.page.shifted && [...labels.keys()].every((id) => corrections.byId.has(id));
  if (isPlaced) asActs(corrections, new Map([...labels].map(([id, name]) => [corrections.byId.get(id), name])));
  else asBareRows(corrections, labels);
  if (corrections.kept) localStorage.removeItem(place);
}

// That release labelled all sampled uses of a sense that was touched, so most only give its name.
function asActs(corrections, labels) {
  const { shown, page: { uses } } = corrections;
  const wholes = new Map();
  for (const sense of shown.listed) {
    const sampled = uses.filter((use) => use.sampled && shown.senseOf(use) === sense && labels.get(use) !== null);
    if (!sampled.length || !sampled.every((use) => labels.has(use))) continue;
    const groups = Map.groupBy(sampled, (use) => labels.get(use));
    const name = groups.has(nameOf(sense)) ? nameOf(sense) : [...groups].sort((a, b) => b[1].length - a[1].length)[0][0];
    if (name !== nameOf(sense)) wholes.set(sense, name);
    for (const use of groups.get(name)) labels.delete(use);
  }
  const named = new Map(shown.listed.filter((sense) => !wholes.has(sense)).map((sense) => [nameOf(sense), sense]));
  for (const [sense, name] of wholes) {
    if (named.has(name)) corrections.merge(sense, named.get(name));
    else corrections.rename(sense, name);
    named.set(name, named.get(name) ?? { ...sense, name });
  }
  for (const [name, some] of Map.groupBy(labels.keys(), (use) => labels.get(use))) {
    if (name === null) corrections.exclude(some);
    else corrections.move(some, named.get(name) ?? { name });
  }
}

// The ids may be of other sentences by now. The study knows what they meant.
function asBareRows(corrections, labels) {
  const act_table = `${corrections.page.earlier} ${newId()}`;
  for (const [name, ids] of Map.groupBy(labels.keys(), (id) => labels.get(id))) {
    const about = name === null ? { sense_act: "exclude" } : { sense_act: "label", sense: name };
    corrections.add(ids.map((use_id) => ({ ...about, use_id, act_table })));
  }
}
