"use strict";
// The report's editor, whose acts are saved at once and answered by the study.

const WORD = new URLSearchParams(location.search).get("word");

// The acts that the page's senses do not have yet, on their way to the study's table.
const outbox = {
  acts: [],
  onChange: () => {},
  sending: Promise.resolve(),
  answering: Promise.resolve(),
  refused: [],

  get unsaved() { return this.acts.filter((act) => !act.written); },

  take(acts) {
    this.acts = acts;
    for (const act of acts) act.saved = true; // So none is dropped without a row that undoes it.
    if (this.unsaved.length) this.sending = this.sending.then(() => this.send());
  },

  async send() {
    const acts = this.unsaved;
    if (!acts.length) return;
    try {
      await post("acts", { word: WORD, rows: acts.flatMap((act) => act.rows) });
    } catch ({ message }) {
      this.refuse(message);
      return;
    }
    for (const act of acts) act.written = true;
    this.onChange("Saved.");
    this.answering = this.answering.then(() => this.answer());
  },

  // Later acts may rest on the one that failed, so they wait with it.
  refuse(why) {
    byId("reviewing")?.close(); // It would hide the message, and take further decisions.
    this.refused.push(...this.unsaved);
    this.acts = this.acts.filter((act) => act.written);
    const lost = count(this.refused.filter(({ rows }) => rows[0].sense_act !== "typical").length, "correction");
    const settle = (again) => () => {
      complain("saving", "");
      const acts = this.refused.splice(0);
      if (again) this.take([...this.acts, ...acts]);
      this.onChange(again ? "Saving…" : "Dropped.");
    };
    complain("saving", `Not saved: ${lost}. ${why}`, button("Try again", settle(true)), button("Drop", settle(false)));
    this.onChange(`Not saved. ${why}`, { failed: true });
  },

  async answer() {
    if (!this.acts.some((act) => act.written && !act.answered)) return;
    for (const act of this.acts) act.answered = act.written;
    try {
      this.onChange("Saved.", { page: parsed(await post("answer", { word: WORD })) });
      complain("answer", "");
    } catch ({ message }) {
      complain("answer", `Your correction is saved, but the charts do not have it yet. ${message}`);
    }
  },

  // Wait until all is saved and answered.
  async settled() {
    await this.sending;
    await this.answering;
  },
};

classes.Corrections = class extends Corrections {
  recall() { return [...outbox.acts]; }
  store(acts) { outbox.take(acts); }
};

classes.Concordance = class extends Concordance {
  line(use) {
    const line = super.line(use);
    const open = Object.assign(linkToDocument(use), { tabIndex: line.firstChild.tabIndex });
    line.addEventListener("focusin", () => { open.tabIndex = 0; });
    line.lastChild.append(" · ", open);
    return line;
  }

  // Keep the ticks and the reader's place.
  turnTo(section) {
    this.corrections.turnTo(this.read(section));
    const again = (use) => this.corrections.byId.get(use?.id) ?? null;
    Object.assign(this, { ticked: new Set([...this.ticked].map(again).filter(Boolean)), only: again(this.only), current: again(this.current) });
  }
};

classes.Editor = class extends Editor {
  constructor(list) {
    super(list);
    this.reviewer = new Reviewer(this);
    this.data = byId("concordance").querySelector("script").textContent;
    this.addLinks();
    outbox.onChange = (state, { page, failed } = {}) => {
      if (page) this.show(page);
      else {
        this.corrections.load();
        this.keepingFocus(() => this.refresh());
      }
      const verdict = page ? ` ${byId("opening")?.firstChild.textContent ?? ""}` : "";
      this.say(failed ? state : `${this.done} ${state}${verdict}`);
    };
    study.refresh = async () => {
      if (outbox.acts.some((act) => !act.answered)) return;
      outbox.answering = outbox.answering.then(() => this.lookAgain()).catch(() => {});
      await outbox.answering;
    };
    addEventListener("beforeunload", (event) => (outbox.unsaved.length || outbox.refused.length) && event.preventDefault());
  }

  did(message, act) {
    super.did(`${message} Saving…`, act);
    this.done = message;
    if (!outbox.unsaved.length) this.say(message);
  }

  say(message) {
    super.say(message);
    this.reviewer?.say(message);
  }

  aboutWaiting() { return "The charts are following."; }
  stateOf({ written }) { return written ? "saved" : "being saved"; }

  // Nothing is saved until the user has seen which uses would follow.
  async gather(rows) {
    const ticked = rows.map((row) => row.use_id);
    this.say("Finding the uses that would follow…");
    try {
      await outbox.settled();
      const chosen = await chooseFollowers(rows, this.corrections);
      if (chosen) return this.did(`${describeAct(chosen, this.corrections)}.`, () => this.corrections.add(chosen));
      this.say("Nothing was moved.");
    } catch ({ message }) {
      this.say(`Not saved. ${message}`);
    }
    return this.list.tick(this.list.uses.filter((use) => ticked.includes(use.id)), true);
  }

  // After another tab, a job or an edit by hand. While the word is being computed, the page stays.
  async lookAgain() {
    const page = parsed(await (await fetch(location.href)).text());
    const trouble = page.querySelector("#follows .warning, #follows .gone");
    complain("answer", trouble ? `This page is out of date. ${trouble.textContent}` : "");
    if (page.getElementById("tools")) this.show(page);
  }

  show(page) {
    if (page.getElementById("tools")?.dataset.counted !== byId("tools").dataset.counted && !outbox.unsaved.length) return location.reload();
    const [section, fresh] = [byId("concordance"), page.getElementById("concordance")];
    const { top } = section.getBoundingClientRect();
    const titleOf = (details) => details.className + details.firstChild.textContent.replace(/\d+/g, "");
    const opened = new Set([...document.querySelectorAll("#page > details[open]")].map(titleOf));
    const above = [...fresh.parentNode.childNodes].slice(0, [...fresh.parentNode.childNodes].indexOf(fresh));
    while (section.previousSibling) section.previousSibling.remove();
    section.before(...above);
    for (const details of document.querySelectorAll("#page > details")) details.open ||= opened.has(titleOf(details));
    const data = fresh.querySelector("script").textContent;
    if (data !== this.data) {
      this.data = data;
      this.keepingFocus(() => {
        this.list.turnTo(fresh);
        this.refresh();
      });
    }
    enliven();
    this.addLinks();
    if (top < innerHeight) scrollBy(0, section.getBoundingClientRect().top - top);
    return undefined;
  }

  keepingFocus(redraw) {
    const hadFocus = byId("lines").contains(document.activeElement);
    redraw();
    if (hadFocus) this.list.focusLine();
  }

  addLinks() {
    for (const word of document.querySelectorAll(".near")) word.replaceChildren(link(word.textContent, pageAt("concordance", { word: word.textContent })));
    for (const word of document.querySelectorAll(".collocate")) {
      const { of: sense = "", in: period = "" } = { ...word.closest("[data-of]")?.dataset };
      word.replaceChildren(link(word.textContent, `${pageAt("concordance", { word: WORD, text: word.textContent, sense, period })}#list`));
    }
    for (const words of document.querySelectorAll("[data-near]")) words.append(" · ", link("As rivals", pageAt("near", { word: WORD, sense: words.dataset.near })));
    byId("review").onclick = () => this.reviewer.review();
    for (const candidates of document.querySelectorAll("details.first")) {
      const { key } = this.corrections.page.senses[candidates.dataset.number];
      candidates.after(element("p", ""));
      candidates.nextSibling.append(button("Settle its first use", () => this.reviewer.settleFirst(key)));
    }
  }
};
