"use strict";
// The reader's acts, as the rows of a table of senses. The page shows what they say outright.
// Which other uses follow is for the run to tell, so here those are only marked as open.

const DECIDING = ["label", "split", "move", "exclude"];
const sameName = (a, b) => straight(a).toLowerCase() === straight(b).toLowerCase();
const nameOf = (sense) => sense.name || sense.label;
const newId = () => `a${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;

// The rows that no later one has undone.
function standing(rows) {
  const undone = new Set();
  return new Set(rows.toReversed().filter(({ sense_act, act_id, act_to, use_id = "" }) => {
    if (undone.has(`${act_id} `) || undone.has(`${act_id} ${use_id}`)) return false;
    if (sense_act === "undo") undone.add(`${act_to} ${use_id}`);
    return true;
  }));
}

// The senses and the uses as the run gave them, with some rows applied.
class Shown {
  constructor(page, rows) {
    const [now, then] = [standing(rows), standing(page.rows)];
    const acts = new Set([...now].map((row) => row.act_id));
    const undone = new Set([...then].map((row) => row.act_id).filter((id) => !acts.has(id)));
    this.senses = page.senses.map(({ namings, ...sense }) => ({ ...sense, name: namings.findLast(([id]) => !undone.has(id))?.[1] ?? "" }));
    this.keys = new Map(Object.entries(page.keys).map(([key, number]) => [key, this.senses[number]]));
    this.states = new Map(page.uses.map((use) => [use, { sense: this.senses[use.sense], decided: use.decided, excluded: use.excluded }]));
    this.unplaced = new Set(); // the rows that point at senses or uses of another run
    const applied = new Set(page.rows);
    const decisions = rows.filter((row) => now.has(row) && DECIDING.includes(row.sense_act) && !(row.unused && then.has(row)));
    const lastOf = new Map(decisions.map((row) => [page.useOf(row), row]));
    for (const row of page.rows) if (then.has(row) && !now.has(row)) this.#reopen(row, page.useOf(row));
    for (const row of rows.filter((one) => now.has(one))) {
      const [use, act] = [page.useOf(row), row.sense_act];
      // A sense lives on under a later act's name for it, if the act that made it is undone.
      if (undone.has(row.act_to) && DECIDING.includes(act) && this.keyed(row.act_to)) this.keyed(row.act_to).name ||= row.sense ?? "";
      if (then.has(row) && lastOf.get(use) === row && act === "exclude" && use) this.states.get(use).excluded = true;
      if (then.has(row) || (applied.has(row) && use && lastOf.get(use) !== row)) continue;
      if (applied.has(row) && !["rename", "merge", "move", "exclude"].includes(act)) this.#reopen(row, use);
      else this.#apply(row, this.states.get(use));
    }
  }

  get listed() { return this.senses.filter((sense) => sense.shown && !sense.into); }
  senseOf(use) { return this.merged(this.states.get(use).sense); }
  keyed(key) { return this.merged(this.keys.get(key)); }
  named(name) { return this.listed.find((sense) => sense.name && sameName(sense.name, name)); }
  merged(sense) { return sense?.into ? this.merged(sense.into) : sense; }

  isOpen(use) {
    const { sense, decided, excluded, open } = this.states.get(use);
    return !excluded && Boolean(open || (!decided && sense?.open));
  }

  #open(sense) {
    for (const one of this.senses) one.open ||= sense && this.merged(one) === sense;
  }

  #apply(row, state) {
    const [act, source] = [row.sense_act, this.keyed(row.act_from)];
    let goal = this.keyed(row.act_to);
    const isLost = { rename: !source, merge: !source || !goal, draw: !goal }[act] ?? (DECIDING.includes(act) && !state);
    if (isLost) this.unplaced.add(row);
    if (act === "rename" && source) source.name = row.sense;
    if (act === "merge" && source && goal && source !== goal) {
      goal.name ||= source.name;
      source.into = goal;
    }
    if (act === "draw") this.listed.filter((sense) => sense !== goal).forEach((sense) => this.#open(sense));
    if (!DECIDING.includes(act) || !state) return;
    state.excluded = act === "exclude";
    if (state.excluded) return;
    goal ??= row.sense && ((row.act_to !== row.act_id && this.named(row.sense)) || this.#made(row));
    if (act !== "move" && this.merged(state.sense) !== goal) this.#open(this.merged(state.sense));
    Object.assign(state, { sense: goal || undefined, decided: true, open: !goal });
  }

  #made(row) {
    const sense = { key: row.act_to, name: row.sense, label: "", shown: true };
    this.senses.push(sense);
    this.keys.set(sense.key, sense);
    return sense;
  }

  // The run has applied this row, or left it out, and now the reader has changed their mind.
  #reopen({ sense_act: act, sense: name, act_from, act_to }, use) {
    const state = this.states.get(use);
    if (["rename", "undo", "typical"].includes(act)) return;
    if (state) Object.assign(state, { open: true, decided: false }, act === "exclude" && { excluded: false });
    if (act === "move" || act === "exclude") return;
    const concerned = [this.keyed(act_from), this.keyed(act_to), name && this.named(name), this.merged(state?.sense)];
    for (const sense of ["draw", "example", "definition"].includes(act) ? this.listed : concerned) this.#open(sense);
  }
}

class Corrections {
  #place = `sensedrift acts ${location.pathname}`;
  #pending = []; // the acts that no run has had: each one's rows, and whether a table has them
  #mine = []; // the ids of those that were made in this tab
  #regretted = new Set(); // those of them that take something back, and that Undo may reverse
  #discarded = [];
  kept = true; // whether the browser stores them

  constructor(page) {
    this.turnTo(page);
  }

  // Take a run's senses and rows. The acts that it has applied wait no longer.
  turnTo(page) {
    this.page = page;
    this.byId = new Map(page.uses.map((use) => [use.id, use]));
    page.rows = page.rows.map(({ use, ...row }) => (use === undefined ? row : { ...row, ...this.quote(page.uses[use]) }));
    // By its words, since its id may have shifted. A row without words is for the run to place.
    let byWords;
    page.useOf = (row) => {
      if (!row.word) return undefined;
      const [use, words] = [this.byId.get(row.use_id), this.#squeezed(row)];
      if (use && words === this.#squeezed(this.quote(use))) return use;
      byWords ??= Map.groupBy(page.uses, (one) => this.#squeezed(this.quote(one)));
      const alike = byWords.get(words)?.filter((one) => one.document === row.document);
      return alike?.length === 1 ? alike[0] : undefined;
    };
    const applied = new Set(page.rows.map((row) => row.act_id));
    this.load();
    if (this.#pending.some(({ rows }) => applied.has(rows[0].act_id))) {
      this.#change(() => { this.#pending = this.#pending.filter(({ rows }) => !applied.has(rows[0].act_id)); });
    }
  }

  // The run's rows, and then those that wait for the next.
  get rows() {
    const applied = new Set(this.page.rows.map((row) => row.act_id));
    return [...this.page.rows, ...this.#pending.flatMap((act) => act.rows).filter((row) => !applied.has(row.act_id))];
  }

  get waiting() { return this.#pending.filter(({ rows }) => rows[0].sense_act !== "typical"); }
  get canUndo() { return this.#discarded.length > 0 || Boolean(this.#last()); }

  load() {
    this.#read();
    this.shown = new Shown(this.page, this.rows);
  }

  quote({ id, left, word, right, year, document }) {
    const { quoted } = this.page;
    const [before, after] = [[...left].slice(-quoted).join(""), [...right].slice(0, quoted).join("")];
    return { use_id: id, left: before, word, right: after, year: String(year ?? ""), document };
  }

  rename(sense, name) { this.add([{ sense_act: "rename", sense: name, act_from: sense.key, act_was: nameOf(sense) }]); }
  merge(source, goal) { this.add([{ sense_act: "merge", sense: nameOf(goal), act_from: source.key, act_was: nameOf(source), act_to: goal.key }]); }
  drawing(goal) { return [{ sense_act: "draw", act_id: newId(), sense: nameOf(goal), act_to: goal.key }]; }
  exclude(uses) { this.add(uses.map((use) => ({ sense_act: "exclude", ...this.quote(use) }))); }

  move(uses, goal) { this.add(this.moving(uses, goal, false)); }

  // The rows of a move. A goal without a key is a new sense. In a split, similar uses will follow.
  moving(uses, goal, split, id = newId()) {
    const about = { sense_act: split ? "split" : "move", act_id: id, sense: goal.name, act_name: goal.name, act_to: goal.key ?? id };
    const sampled = (some) => Map.groupBy(some.filter((use) => use.sampled), (use) => this.shown.senseOf(use));
    const [moved, all] = [uses, this.page.uses].map(sampled);
    const from = (sense) => sense && { act_from: sense.key, act_share: moved.has(sense) ? (moved.get(sense).length / all.get(sense).length).toFixed(4) : "" };
    return uses.map((use) => ({ ...about, ...this.quote(use), ...(split && from(this.shown.senseOf(use))) }));
  }

  // The uses that stand for the model's senses, if the rows point at one. So an act outlasts this sample.
  typicalFor(rows) {
    const isNeeded = rows.some((row) => row.act_from in this.page.typical || row.act_to in this.page.typical);
    return Object.entries(isNeeded ? this.page.typical : {}).flatMap(([key, uses]) => uses.map((use) => (
      { sense_act: "typical", act_id: key.split(".")[0], act_to: key, ...this.quote(this.byId.get(use)) })));
  }

  add(rows, id = rows[0].act_id ?? newId()) {
    this.#change(() => {
      const typical = this.typicalFor(rows);
      if (typical.length && !this.#pending.some((act) => act.rows[0].act_id === typical[0].act_id)) this.#pending.push({ rows: typical });
      this.#pending.push({ rows: rows.map((row) => ({ act_id: id, ...row })) });
    });
    this.#mine.push(id);
    this.#discarded = [];
  }

  // Some rows, or whole acts. What no table has yet is just dropped.
  takeBack(rows, byUndo = false) {
    this.#read();
    const [all, wanted] = [this.rows, new Set(rows.map((row) => `${row.act_id} ${row.use_id}`))];
    const isWanted = (row) => wanted.has(`${row.act_id} ${row.use_id}`);
    const unsaved = new Set(this.#pending.filter((act) => !act.saved).map((act) => act.rows[0].act_id));
    const partly = new Set(all.filter((row) => !isWanted(row)).map((row) => row.act_id));
    const undoing = new Map(rows.filter((row) => !unsaved.has(row.act_id)).map(({ act_id, act_table, use_id, left, word, right, year, document }) => {
      const use = use_id && (act_table || partly.has(act_id)) ? { use_id, left, word, right, year, document } : {};
      return [`${act_id} ${use.use_id}`, { sense_act: "undo", act_to: act_id, ...use }];
    }));
    this.#change(() => {
      for (const act of this.#pending) if (!act.saved) act.rows = act.rows.filter((row) => !isWanted(row));
      this.#pending = this.#pending.filter((act) => act.rows.length);
    });
    const id = newId();
    if (undoing.size) this.add([...undoing.values()], id);
    if (!byUndo) this.#regretted.add(id);
  }

  // The rows of the act that Undo is about, or none if it brings back what was discarded.
  get undoable() { return this.#discarded.length ? [] : this.#last(); }

  undo() {
    if (!this.#discarded.length) return this.takeBack(this.#last(), true);
    const acts = this.#discarded.splice(0);
    const before = new Set(acts.map(({ rows }) => rows[0].act_id));
    return this.#change(() => { this.#pending = [...acts, ...this.#pending.filter(({ rows }) => !before.has(rows[0].act_id))]; });
  }

  // All that no table has.
  discard() {
    this.#change(() => {
      this.#discarded = this.#pending;
      this.#pending = this.#pending.filter((act) => act.saved);
    });
  }

  // What `senses:` reads. It has the run's own acts too, so that it can replace an earlier table.
  table() {
    this.#change(() => this.#pending.forEach((act) => { act.saved = true; }));
    const { columns, target, version } = this.page;
    const cell = (text = "") => `"${/^['\s]*[=+\-@]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
    const lines = this.rows.map((row, at) => ({ ...row, target, act_row: String(at + 1), act_version: String(version) })).map((row) => columns.map((column) => cell(row[column])));
    return `\ufeff${[columns, ...lines].map((cells) => `${cells.join(",")}\n`).join("")}`;
  }

  // This tab's last act, or else anyone's.
  #last() {
    const rows = [...standing(this.rows)].filter((row) => row.sense_act !== "typical");
    const acts = new Set(rows.filter((row) => row.sense_act !== "undo" || this.#regretted.has(row.act_id)).map((row) => row.act_id));
    const id = this.#mine.findLast((one) => acts.has(one)) ?? [...acts][0];
    return id && rows.filter((row) => row.act_id === id);
  }

  #squeezed({ left = "", word, right = "" }) { return `${left} [${word}] ${right}`.replace(/[\s\p{Cc}]/gu, ""); }

  // Where the waiting acts are kept.
  recall() { return JSON.parse(localStorage.getItem(this.#place))?.acts ?? []; }
  store(acts) { localStorage.setItem(this.#place, JSON.stringify({ version: this.page.version, acts })); }

  #read() {
    try {
      if (this.kept) this.#pending = this.recall();
    } catch {
      this.kept = false;
    }
  }

  // Another tab may have acted since this one looked.
  #change(edit) {
    this.#read();
    edit();
    try {
      this.store(this.#pending);
    } catch {
      this.kept = false;
    }
    this.shown = new Shown(this.page, this.rows);
  }
}
