"use strict";
// The controls that correct a word's senses.

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function describeAct(every, corrections) {
  const { shown, page } = corrections;
  const rows = every.filter((row) => row.sense_act === every[0].sense_act); // Without those that were kept from following.
  if (rows.length < every.length && rows[0].sense_act === "move") return describeAct(every.toReversed(), corrections);
  const [{ sense_act: act, sense: name, act_was, act_to, act_table, example, definition, left = "", word, right = "" }] = rows;
  const quoted = word && `${rows.length > 1 ? ", such as" : ","} “${`${left.slice(-30)}${word}${right.slice(0, 30)}`.trim()}”,`;
  const [uses, source] = [count(rows.length, "use") + (quoted || ""), act_was ? `“${act_was}”` : "a sense"];
  const goal = name || shown.keyed(act_to) ? `“${name || nameOf(shown.keyed(act_to))}”` : "a sense";
  const text = {
    rename: () => `Renamed ${source} to ${goal}`,
    merge: () => `Merged ${source} into ${goal}`,
    move: () => `Moved ${uses} to ${goal}`,
    split: () => `Moved ${uses} to ${goal}, with the similar ones of their senses`,
    draw: () => `Drew similar uses from other senses into ${goal}`,
    label: () => `Labelled ${uses} as ${goal}`,
    exclude: () => `Excluded ${uses}`.replace(/,$/, ""),
    example: () => `Gave ${goal} the example “${example}”`,
    definition: () => `Defined ${goal} as “${definition}”`,
    undo: () => {
      const undone = corrections.rows.filter((row) => row.act_id === act_to);
      const what = rows[0].use_id || !undone.length ? `what was decided of ${count(new Set(rows.map((row) => row.use_id)).size, "use")}` : describeAct(undone, corrections);
      return `Took back: ${what}`;
    },
  }[act]();
  return act_table ? `${text} (in ${act_table.startsWith(page.earlier) ? page.earlier : act_table})` : text;
}

class Editor {
  forms = Object.fromEntries(["rename", "merge", "draw", "move"].map((id) => [id, byId(id)]));

  constructor(list) {
    Object.assign(this, { list, corrections: list.corrections });
    const { rename, merge, draw, move } = this.forms;
    rename.onsubmit = () => this.rename();
    merge.onsubmit = () => this.merge();
    draw.onsubmit = () => this.draw();
    move.onsubmit = () => this.move();
    move.into.onchange = () => {
      move.follow.checked = move.into.value === "new";
      this.showBar();
    };
    byId("exclude").onclick = () => this.withTicked((uses) => this.did(`Excluded ${count(uses.length, "use")}.`, () => this.corrections.exclude(uses)));
    byId("release").onclick = () => this.withTicked((uses) => this.release(uses));
    byId("undo").onclick = ({ detail }) => detail > 1 || this.undo();
    byId("discard").onclick = () => this.askToDiscard(true);
    byId("keep").onclick = () => this.askToDiscard(false);
    byId("really").onclick = () => {
      this.did("Discarded. Undo brings them back.", () => this.corrections.discard());
      byId("undo").focus();
    };
    byId("save").onclick = ({ detail }) => detail > 1 || this.save();
    list.onTick = () => this.showBar();
    addEventListener("storage", () => { this.corrections.load(); this.refresh(); }); // in another tab
    this.refresh();
  }

  chosen(select) { return this.corrections.shown.keyed(select.value); }
  say(message) { byId("said").textContent = message; }

  did(message, act) {
    act();
    this.refresh();
    this.say(message);
  }

  // A name, unless it is no good or another sense has it.
  typed(input, advice, sense) {
    const name = input.value.trim().split(/\s+/).join(" ");
    const { listed, unplaced } = this.corrections.shown;
    const names = [...listed.filter((other) => other !== sense).map(nameOf), ...[...unplaced].map((row) => row.sense ?? "")];
    const isTaken = names.some((other) => sameName(other, name));
    input.setCustomValidity(!name || ["exclude", "excluded"].some((word) => sameName(name, word)) ? "Give the sense another name." : isTaken ? `Another sense has that name. ${advice}` : "");
    input.oninput = () => input.setCustomValidity("");
    if (input.validationMessage) this.say(input.validationMessage);
    return input.reportValidity() && name;
  }

  rename() {
    const { rename } = this.forms;
    const sense = this.chosen(rename.sense);
    const name = sense && this.typed(rename.called, "To join the two, use Merge.", sense);
    if (!name) return;
    rename.called.value = "";
    this.did(`Renamed “${nameOf(sense)}” to “${name}”.`, () => this.corrections.rename(sense, name));
  }

  merge() {
    const { merge } = this.forms;
    const [source, goal] = [this.chosen(merge.sense), this.chosen(merge.into)];
    if (source === goal) return this.say("Choose two senses.");
    merge.reset();
    return this.did(`Merged “${nameOf(source)}” into “${nameOf(goal)}”.`, () => this.corrections.merge(source, goal));
  }

  draw() {
    const goal = this.chosen(this.forms.draw.into);
    this.forms.draw.reset();
    this.gather(this.corrections.drawing(goal), `The next run will draw any similar uses into “${nameOf(goal)}”.`);
  }

  // An act that takes similar uses along.
  gather(rows, message) { this.did(message, () => this.corrections.add(rows)); }

  move() {
    const { into, called, follow } = this.forms.move;
    const goal = this.chosen(into) ?? { name: this.list.ticked.size && this.typed(called, "Choose it in the list.") };
    if (!goal.key && goal.name === false) return;
    this.withTicked((uses) => {
      called.value = "";
      const moved = `Moved ${count(uses.length, "use")} to “${nameOf(goal)}”.`;
      if (follow.checked) this.gather(this.corrections.moving(uses, goal, true), `${moved} Similar ones of their senses will follow in the next run.`);
      else this.did(moved, () => this.corrections.move(uses, goal));
    });
  }

  withTicked(act) {
    const uses = [...this.list.ticked];
    if (!uses.length) return this.list.wasTicked || this.say("Tick some sentences first.");
    this.list.ticked.clear();
    act(uses);
    this.list.wasTicked = true; // A second press then leaves the message of the first.
    return this.list.focusLine();
  }

  release(uses) {
    const [{ page, rows: every }, ticked] = [this.corrections, new Set(uses)];
    const rows = [...standing(every)].filter((row) => DECIDING.includes(row.sense_act) && ticked.has(page.useOf(row)));
    const message = `Took back what you decided of ${count(new Set(rows.map((row) => row.use_id)).size, "use")}.`;
    this.did(rows.length ? message : "You have decided nothing of those uses.", () => this.corrections.takeBack(rows));
  }

  undo() {
    this.corrections.load();
    const rows = this.corrections.undoable;
    if (rows?.length) this.takeBack(rows, () => this.corrections.undo());
    else if (rows) this.did("Brought back.", () => this.corrections.undo());
  }

  // Two senses must not end up with one name, which would merge them.
  takeBack(rows, act) {
    const { page, rows: every } = this.corrections;
    const undoing = { sense_act: "undo", act_id: "trial", act_to: rows[0].act_id };
    const names = new Shown(page, [...every, undoing]).listed.map((sense) => sense.name).filter(Boolean);
    const twice = names.find((name, place) => names.findIndex((other) => sameName(other, name)) < place);
    if (twice) this.say(`That would leave two senses called “${twice}”. Rename the other first.`);
    else this.did(`Undone: ${describeAct(rows, this.corrections)}.`, act);
  }

  askToDiscard(asking) {
    byId("asking").hidden = !asking;
    byId(asking ? "keep" : "discard").focus();
  }

  save() {
    const name = `senses ${new Date().toISOString().slice(0, 19).replaceAll(":", "")} ${this.corrections.page.target}.csv`;
    this.did("Saved among your downloads.", () => download(name, new Blob([this.corrections.table()], { type: "text/csv" })));
  }

  refresh() {
    const { corrections, list } = this;
    const senses = list.refresh();
    for (const select of document.querySelectorAll("#editor select")) offer(select, select.form === this.forms.rename ? senses : [["", "choose…"], ...senses]);
    offer(this.forms.move.into, [["", "Move to…"], ...senses, ["new", "a new sense"]]);
    const unsaved = corrections.waiting.filter((act) => !act.saved).length;
    byId("undo").disabled = !corrections.canUndo;
    byId("save").disabled = !corrections.rows.some((row) => row.sense_act !== "typical");
    byId("discard").disabled = !unsaved;
    byId("asking").hidden = true;
    byId("unsaved").textContent = count(unsaved, "correction");
    byId("pending").textContent = corrections.waiting.length ? this.aboutWaiting(unsaved) : "";
    this.listActs();
    this.showBar();
  }

  aboutWaiting(unsaved) {
    const { corrections, list } = this;
    const lost = corrections.kept || !unsaved ? "" : " This browser cannot keep them, so save the table before you leave.";
    const open = list.uses.filter((use) => corrections.shown.isOpen(use)).length;
    const opened = open ? ` The next run may give ${count(open, "use")} another sense.` : "";
    const unplaced = new Set([...corrections.shown.unplaced].map((row) => row.act_id)).size;
    const where = unplaced ? `This page cannot show ${count(unplaced, "correction")} that you made before the last run. Save the table, and the next run will apply all.` : "Your corrections show here, and not yet in the charts.";
    return `${where}${opened}${lost}`;
  }

  stateOf({ saved }) { return saved ? "saved, and waiting for a run" : "not saved"; }

  listActs() {
    const { corrections } = this;
    const waiting = new Map(corrections.waiting.map((act) => [act.rows[0].act_id, this.stateOf(act)]));
    const acts = Map.groupBy([...standing(corrections.rows)].filter((row) => row.sense_act !== "typical" && !(row.act_exported && row.unused)), (row) => row.act_id);
    byId("acts").hidden = !acts.size;
    byId("acts").firstElementChild.textContent = `Your corrections, the latest first: ${acts.size}`;
    byId("acts").lastElementChild.replaceChildren(...[...acts].map(([id, rows]) => {
      const [item, text] = [element("li", ""), describeAct(rows, corrections)];
      const unused = rows[0].sense_act === "undo" ? 0 : rows.filter((row) => row.unused).length;
      const button = Object.assign(element("button", "Take back"), { ariaLabel: `Take back: ${text}` });
      button.onclick = ({ detail }) => {
        if (detail > 1) return; // The next act's button has come under the pointer.
        this.takeBack(rows, () => corrections.takeBack(rows));
        byId("acts").firstElementChild.focus();
      };
      item.append(`${text}. `, element("span", waiting.get(id) ?? (unused ? `the run did not use ${count(unused, "row")}` : ""), "quiet"), " ", button);
      return item;
    }));
  }

  showBar() {
    const { move } = this.forms;
    const { ticked, found } = this.list;
    const unseen = ticked.size - found.filter((use) => ticked.has(use)).length;
    move.called.disabled = move.called.hidden = move.into.value !== "new";
    byId("bar").classList.toggle("idle", !ticked.size);
    byId("ticked").textContent = `${ticked.size.toLocaleString("en")} ticked${unseen ? `, ${unseen.toLocaleString("en")} of them outside this search` : ""}`;
    byId("untick").hidden = !ticked.size;
  }
}

const classes = { Concordance, Corrections, Editor }; // The workbench puts in its own.

document.addEventListener("DOMContentLoaded", () => {
  if (!byId("concordance")) return;
  const list = new classes.Concordance(byId("concordance"), classes.Corrections);
  new classes.Editor(list);
  list.followAddress();
  pointAtUses(list);
});
