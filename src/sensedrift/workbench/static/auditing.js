"use strict";
// Deciding an audit's uses blind, one a keystroke, and handing in a batch.

class Auditor {
  // The answers go into this column of a batch: "sense" or "ruling".
  constructor(column) {
    Object.assign(this, { column, word: byId("follows").dataset.word, done: [], turn: Promise.resolve() });
    Object.assign(this, { shown: element("div", "", "use"), said: Object.assign(element("p", "", "quiet"), { role: "status" }) });
  }

  async open() {
    const choices = await this.draw();
    const [senses, [other, unclear]] = [choices.slice(0, -2).slice(0, KEYS.length), choices.slice(-2)];
    const inTurn = (work) => () => { this.turn = this.turn.then(work).catch(({ message }) => { this.said.textContent = `Not saved. ${message}`; }); };
    // A key answers the use that was shown when it was pressed, and no other.
    const answering = (answer) => () => { const [use] = this.queue; inTurn(() => use && use === this.queue[0] && this.decide(answer))(); };
    const { dialog } = keyedDialog(this.column === "sense" ? "Which sense is this?" : "Rule on the disagreement", [
      ...senses.map((name, at) => [KEYS[at], name, answering(name)]),
      ["x", "Another sense", answering(other)],
      ["s", "Cannot tell", answering(unclear)],
      ["u", "Undo", inTurn(() => this.back())],
    ], this.shown, this.said);
    this.show();
    await new Promise((resolve) => dialog.addEventListener("close", resolve));
    await this.turn;
    await post("answer", { word: this.word });
  }

  async draw() {
    const { rows, choices, note } = await post("draws", { word: this.word, rulings: this.column === "ruling" });
    this.queue = rows;
    if (!this.done.length) this.said.textContent = note;
    return choices;
  }

  async decide(answer) {
    const row = { ...this.queue[0], [this.column]: answer };
    await post("judge", { rows: [row] });
    this.done.push(row);
    this.queue.shift();
    this.said.textContent = `Saved “${answer}”. Decided now: ${this.done.length}.`;
    this.shown.replaceChildren();
    if (!this.queue.length) await this.draw();
    this.show();
  }

  async back() {
    if (!this.done.length) return;
    await post("unjudge", { rows: [this.done.at(-1)] });
    const row = this.done.pop();
    this.queue = [row, ...this.queue.filter((use) => use.item !== row.item)];
    this.said.textContent = `Undone. Decided now: ${this.done.length}.`;
    this.show();
  }

  show() {
    const [use] = this.queue;
    if (!use) return this.shown.replaceChildren(element("p", "No use is left to decide."));
    const text = (words, kind) => Object.assign(element("p", words, kind), { lang: byId("follows").dataset.language, dir: "auto" });
    const sentence = text(use.left, "sentence");
    sentence.append(element("mark", use.word), use.right);
    return this.shown.replaceChildren(text(use.before, "around"), sentence, text(use.after, "around"), element("p", use.answers ?? ""));
  }
}

// The results wait while the user decides, since they would tell of the guesses.
const refreshAudit = study.refresh;

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.decide) return;
  const dismiss = button("Dismiss", () => complain("act", ""));
  if (!byId("annotator").value.trim()) {
    byId("annotator").focus();
    complain("act", "Type your name at the top first. Each decision records who made it.", dismiss);
    return;
  }
  complain("act", "");
  study.refresh = () => {};
  target.disabled = true;
  await new Auditor(target.dataset.decide).open().catch(({ message }) => complain("act", message, dismiss));
  target.disabled = false;
  study.refresh = refreshAudit;
  await study.refresh();
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "hand-in" || !target.files.length) return;
  const [reader, [file]] = [new FileReader(), target.files];
  reader.onload = async () => {
    await act("hand_in", { name: file.name, content: reader.result.split(",").at(-1) });
    target.value = "";
  };
  reader.readAsDataURL(file);
});
