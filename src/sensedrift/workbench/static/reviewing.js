"use strict";
// Dialogs in which the user decides uses: one at a time by keys, or all that would follow a split.

const FOLLOWERS = 100; // that are listed at first

function linkToDocument(use) {
  const href = `${pageAt("document", { use: use.id, word: use.word })}#use`;
  return Object.assign(link("Open", href), { target: "_blank", ariaLabel: `Open the use in ${sourceOf(use)}` });
}

// Give the act's rows, after those that hold each refused use in its sense; or none, if it is called off.
async function chooseFollowers(rows, corrections) {
  const [{ act_id: id, act_to: key, sense: name }, seen] = [rows[0], new Set()];
  for (let chosen = rows; ;) {
    const followers = await post("following", { word: WORD, key, rows: [...corrections.typicalFor(chosen), ...chosen] });
    const unseen = followers.filter((use) => !seen.has(use.id));
    if (seen.size && !unseen.length) return chosen;
    const refused = await askWhichFollow(unseen, name, seen.size > 0);
    if (!refused?.length) return refused && chosen;
    for (const use of unseen) seen.add(use.id);
    const held = Map.groupBy(refused, (use) => corrections.shown.keyed(use.key));
    chosen = [...[...held].flatMap(([sense, uses]) => corrections.moving(uses, sense, false, id)), ...chosen];
  }
}

function askWhichFollow(uses, name, isFurther) {
  const [refused, lines, language] = [new Set(), element("ol", ""), byId("concordance").dataset.language];
  function line(use) {
    const [item, label, box] = [element("li", ""), element("label", ""), Object.assign(element("input", ""), { type: "checkbox", checked: true })];
    box.onchange = () => refused[box.checked ? "delete" : "add"](use);
    label.append(box, sentenceOf(use, language), element("p", sourceOf(use), "quiet"));
    item.append(label);
    return item;
  }
  const more = button("Show more", () => {
    lines.append(...uses.slice(lines.children.length, lines.children.length + FOLLOWERS).map(line));
    more.hidden = lines.children.length === uses.length;
  });
  more.onclick();
  const title = `${isFurther ? "After your refusals, " : ""}${count(uses.length, isFurther ? "further use" : "other use")} would follow${name ? ` into “${name}”` : ""}`;
  const advice = uses.length ? "The least sure come first. Untick any that must stay where it is." : "Only those that you chose will move.";
  const controls = element("p", "", "controls");
  const dialog = dialogCalled("following", title, element("p", advice), lines, more, controls);
  controls.append(button("Apply", () => dialog.close("apply")), button("Cancel", () => dialog.close()));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue ? [...refused] : null)));
}

class Reviewer {
  constructor(editor) {
    Object.assign(this, { editor, corrections: editor.corrections });
  }

  review() { return this.open("Review, the least sure first", "doubtful", {}, "No other use is left to decide."); }

  settleFirst(key) {
    const title = `The first use of “${nameOf(this.corrections.shown.keyed(key))}”`;
    return this.open(title, "first", { key }, "No earlier use is likely.");
  }

  say(message) { if (this.dialog?.open) this.said.textContent = message; }

  // The keys stay as they are while it is open, though the senses' order may change.
  async open(title, asking, values, ending) {
    Object.assign(this, { asking, values, ending, queue: [], skipped: [], passed: new Set(), history: [], isBusy: false });
    Object.assign(this, { shown: element("div", "", "use"), said: Object.assign(element("p", "", "quiet"), { role: "status" }) });
    const senses = this.corrections.shown.listed.slice(0, KEYS.length);
    const choices = [
      ...senses.map((sense, at) => [KEYS[at], nameOf(sense), () => this.decide(sense.key)]),
      ["x", "Exclude", () => this.decide(null)],
      ["s", "Skip", () => this.queue.length && this.pass(false)],
      ["u", "Undo", () => this.back()],
    ];
    const unlessBusy = choices.map(([key, text, choose]) => [key, text, () => this.isBusy || choose()]);
    Object.assign(this, keyedDialog(title, unlessBusy, this.shown, this.said));
    senses.forEach((sense, at) => { this.buttons.get(KEYS[at]).sense = sense.key; });
    await this.fill();
  }

  async fill() {
    this.isBusy = true;
    this.shown.ariaBusy = "true";
    try {
      await outbox.settled();
      const uses = await post(this.asking, { word: WORD, ...this.values });
      this.earliest = this.asking === "first" && uses.find((use) => use.decided);
      this.queue = uses.filter((use) => !use.decided && !this.passed.has(use.id));
      this.skipped = uses.filter((use) => !use.decided && this.passed.has(use.id));
      this.show();
    } catch ({ message }) {
      this.say(message);
    }
    this.isBusy = false;
    this.shown.ariaBusy = "false";
  }

  show() {
    const [[use], language] = [this.queue, byId("concordance").dataset.language];
    const earliest = this.earliest ? [element("p", `The earliest that you confirmed is from ${sourceOf(this.earliest)}.`)] : [];
    const dates = [...new Set(this.skipped.map(({ date }) => date))].sort().join(", ");
    const ending = dates ? `Still undecided: ${count(this.skipped.length, "use")} that you skipped, from ${dates}.` : this.ending;
    if (!use) return this.shown.replaceChildren(element("p", ending), ...earliest);
    const sense = this.corrections.shown.keyed(use.key);
    const sure = use.sure === null ? "" : `, ${Math.min(99, Math.round(100 * use.sure))}% sure`;
    const about = element("p", `${sourceOf(use)} · ${sense ? `now “${nameOf(sense)}”${sure}` : "no sense yet"} · `, "quiet");
    about.append(linkToDocument(use));
    for (const one of this.buttons.values()) one.classList.toggle("guess", Boolean(one.sense) && this.corrections.shown.keyed(one.sense) === sense);
    const around = (text) => Object.assign(element("p", text, "around"), { lang: language, dir: "auto" });
    return this.shown.replaceChildren(about, around(use.before), sentenceOf(use, language), around(use.after), ...earliest);
  }

  decide(key) {
    const { corrections, editor, queue: [asked] } = this;
    if (!asked) return;
    const [use, sense] = [corrections.byId.get(asked.id) ?? asked, key && corrections.shown.keyed(key)];
    if (sense) editor.did(`Decided: “${nameOf(sense)}”.`, () => corrections.move([use], sense));
    else editor.did("Excluded.", () => corrections.exclude([use]));
    this.pass(true);
  }

  // Each decision about a first use changes which is best to ask next.
  pass(wasDecided) {
    const use = this.queue.shift();
    this.history.push({ use, act: wasDecided && outbox.acts.at(-1) });
    this.passed.add(use.id);
    if (!this.queue.length || (wasDecided && this.asking === "first")) this.fill();
    else this.show();
  }

  back() {
    if (!this.history.length) return;
    const { use, act } = this.history.pop();
    if (act) this.editor.did("Undone.", () => this.corrections.takeBack(act.rows, true));
    this.passed.delete(use.id);
    this.queue.unshift(use);
    this.show();
  }
}
