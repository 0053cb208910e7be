"use strict";
// A word's uses, to filter, sort and tick.

const LINES = 50; // at first
const WORDS = /\p{sc=Han}|[\p{L}\p{M}\p{N}]+/gu;

function offer(select, options) {
  const chosen = select.value;
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

function sourceOf(use) {
  const values = use.values.filter((value) => !`: ${use.citation}: `.includes(`: ${value}: `));
  const named = use.citation ? [use.citation, use.date] : [use.date, use.document];
  return [...new Set([...named, ...values])].filter(Boolean).join(", ");
}

function sentenceOf(use, language) {
  const sentence = Object.assign(element("p", "", "sentence"), { lang: language, dir: "auto" });
  sentence.append(element("span", use.left), element("mark", use.word), element("span", use.right));
  return sentence;
}

class Concordance {
  ticked = new Set();
  limit = LINES;
  only = null; // one use, from a map
  current = null; // the use whose line the Tab key reaches
  filters = byId("filters").elements;
  onTick = () => {};

  constructor(section, Keeping) {
    const page = this.read(section);
    this.corrections = new Keeping(page);
    upgradeCorrections(this.corrections);
    this.columns = this.uses[0].values.map((_, at) => this.filters[`column${at}`]);
    offer(this.filters.period, [["", "all"], ...page.periods.map((period) => [period, period])]);
    for (const [at, select] of this.columns.entries()) {
      const values = new Map(this.uses.map((use) => [`=${use.values[at].toLowerCase()}`, use.values[at] || "(none)"]));
      offer(select, [["", "all"], ...[...values].sort((a, b) => a[1].localeCompare(b[1]))]);
    }
    section.onsubmit = (event) => event.preventDefault();
    byId("filters").oninput = () => { this.only = null; this.search(); };
    byId("editor").ontoggle = () => this.keepAddress();
    byId("clear").onclick = () => this.goTo({});
    byId("further").onclick = () => this.showMore();
    byId("tick").onclick = ({ detail }) => detail > 1 || this.tick(this.found, !this.found.every((use) => this.ticked.has(use)));
    byId("untick").onclick = () => { this.tick([...this.ticked], false); this.focusLine(); };
    byId("lines").onkeydown = (event) => this.step(event);
    byId("bar").onkeydown = ({ key }) => { if (key === "Escape") this.focusLine(); };
  }

  read(section) {
    const page = JSON.parse(section.querySelector("script").textContent);
    page.uses = page.uses.map((row) => Object.fromEntries(page.fields.map((field, at) => [field, row[at]])));
    Object.assign(this, { uses: page.uses, periods: page.periods, parts: page.parts, language: section.dataset.language });
    return page;
  }

  // The value that stands for a use's sense in the filter.
  groupOf(use) {
    const { shown } = this.corrections;
    if (shown.states.get(use).excluded) return "excluded";
    return shown.senseOf(use)?.shown ? shown.senseOf(use).key : "other";
  }

  // After a correction. It returns the senses as options.
  refresh() {
    const { shown } = this.corrections;
    const groups = Map.groupBy(this.uses, (use) => this.groupOf(use));
    const option = (key, text) => [key, `${text} (${groups.get(key)?.length ?? 0})`];
    const senses = shown.listed.map((sense) => option(sense.key, nameOf(sense)));
    const rest = [["other", "smaller groups"], ["excluded", "excluded"]].filter(([key]) => groups.has(key));
    const chosen = shown.keyed(this.filters.sense.value);
    offer(this.filters.sense, [["", "all"], ...senses, ...this.parts, ...rest.map((one) => option(...one))]);
    if (chosen) this.filters.sense.value = chosen.key;
    this.show();
    return senses;
  }

  followAddress() {
    address.follow((state) => {
      for (const field of this.filters) {
        if (field.type === "checkbox") field.checked = state.has(field.name);
        else if (field.name) field.value = state.get(field.name) ?? "";
        if (field.selectedIndex < 0) field.selectedIndex = 0;
      }
      byId("editor").open ||= state.has("correcting");
      this.only = this.uses.find((use) => use.id === state.get("use")) ?? null;
      this.limit = LINES;
      this.show();
    });
  }

  // After a new filter.
  search() {
    this.limit = LINES;
    this.show();
    this.keepAddress();
  }

  keepAddress() {
    const state = [...new FormData(byId("filters")), ["use", this.only?.id], ["correcting", byId("editor").open && 1]];
    address.keep(state.filter(([name, value]) => value && !(name === "order" && value === "date")));
  }

  show() {
    this.found = this.only ? [this.only] : this.sorted(this.uses.filter(this.wanted()));
    const [lines, some] = [byId("lines"), this.found.slice(0, this.limit)];
    if (!some.includes(this.current)) [this.current] = some;
    lines.replaceChildren(...some.map((use) => this.line(use)));
    lines.classList.toggle("aligned", ["left", "right"].includes(this.filters.order.value));
    byId("further").hidden = this.found.length <= this.limit;
    byId("found").textContent = `${this.found.length.toLocaleString("en")} of ${this.uses.length.toLocaleString("en")} uses.`;
    this.showTicks();
  }

  showMore() {
    this.current = this.found[this.limit];
    this.limit += Math.min(3 * this.limit, 1000);
    this.show();
    this.focusLine(false);
  }

  tick(uses, on) {
    for (const use of uses) this.ticked[on ? "add" : "delete"](use);
    for (const [at, line] of [...byId("lines").children].entries()) line.firstChild.checked = this.ticked.has(this.found[at]);
    this.wasTicked = false;
    this.showTicks();
  }

  showTicks() {
    const all = this.found.length && this.found.every((use) => this.ticked.has(use));
    byId("tick").textContent = `${all ? "Untick" : "Tick"} all ${this.found.length.toLocaleString("en")}`;
    this.onTick();
  }

  wanted() {
    const [sense, period, matches] = [this.filters.sense.value, this.filters.period.value, matcher(this.filters.text.value)];
    const [sampled, values] = [this.filters.sampled.checked, this.columns.map((select) => select.value)];
    const { shown } = this.corrections;
    const isInPart = (use) => sense === use.part && this.groupOf(use) === shown.merged(shown.senses[use.sense]).key;
    return (use) => (!sense || sense === this.groupOf(use) || isInPart(use))
      && (!period || period === use.period)
      && (!sampled || use.sampled)
      && values.every((value, at) => !value || value === `=${use.values[at].toLowerCase()}`)
      && (!matches || matches(use.plain ??= plain(`${use.left}${use.word}${use.right} ${sourceOf(use)}`)));
  }

  sorted(uses) {
    const order = this.filters.order.value;
    if (order === "typicality") return uses.sort((a, b) => a.rank - b.rank);
    const place = (use) => this.periods.indexOf(use.period);
    if (order === "date") return uses.sort((a, b) => (a.year ?? 1e9) - (b.year ?? 1e9) || place(a) - place(b));
    for (const use of uses) {
      use.near ??= {};
      use.near[order] ??= (order === "left" ? use.left.slice(-80).match(WORDS)?.reverse() : use.right.slice(0, 80).match(WORDS))?.join(" ") ?? "";
    }
    const { compare } = new Intl.Collator(this.language);
    return uses.sort((a, b) => compare(a.near[order], b.near[order]));
  }

  line(use) {
    const { shown } = this.corrections;
    const [line, group, tabIndex] = [element("li", ""), this.groupOf(use), use === this.current ? 0 : -1];
    const box = Object.assign(element("input", ""), { type: "checkbox", checked: this.ticked.has(use), tabIndex });
    box.ariaLabel = `Tick the use in ${sourceOf(use)}`;
    box.onchange = () => this.tick([use], box.checked);
    const sense = shown.senseOf(use);
    const name = { excluded: "excluded", other: sense ? "smaller groups" : "no sense" }[group];
    const about = element("p", `${sourceOf(use)} · ${name ? "" : "sense: "}`, "quiet");
    const remark = shown.isOpen(use) ? ", unless the next run moves it" : shown.states.get(use).decided && group !== "excluded" ? ", as you decided" : "";
    const copy = Object.assign(element("button", "Copy", "copy"), { ariaLabel: `Copy the sentence from ${sourceOf(use)}`, tabIndex });
    const sentence = sentenceOf(use, this.language);
    copy.onclick = () => {
      getSelection().selectAllChildren(sentence);
      navigator.clipboard?.writeText(`${sentence.textContent} (${sourceOf(use)})`).then(() => { copy.textContent = "Copied"; }, () => {});
    };
    about.append(element("bdi", name ?? nameOf(sense)), `${remark} · `, copy);
    const around = (text) => (text && !this.filters.alone.checked ? [Object.assign(element("p", text, "around"), { lang: this.language, dir: "auto" })] : []);
    line.append(box, ...around(use.before), sentence, ...around(use.after), about);
    line.classList.toggle("excluded", group === "excluded");
    line.addEventListener("focusin", () => {
      for (const control of byId("lines").querySelectorAll("[tabindex='0']")) control.tabIndex = -1;
      [this.current, box.tabIndex, copy.tabIndex] = [use, 0, 0];
    });
    return line;
  }

  focusLine(preventScroll = true) {
    const line = byId("lines").children[this.found.indexOf(this.current)];
    line?.querySelector(byId("editor").open ? "input" : "button").focus({ preventScroll });
  }

  // The list is one stop for the Tab key, so that the controls around it are near.
  step(event) {
    const { key, target } = event;
    const line = target.closest("li");
    if (key === "Enter" && target.type === "checkbox") byId("move").into.focus();
    else if (key === "ArrowDown" && !line.nextSibling && this.found.length > this.limit) this.showMore();
    else if (key === "ArrowDown" || key === "ArrowUp") line[key === "ArrowUp" ? "previousSibling" : "nextSibling"]?.querySelector(target.tagName).focus();
    else return;
    event.preventDefault();
  }

  // From a chart or a heading.
  goTo({ sense, field, value, use }) {
    const [order, alone, { shown }] = [this.filters.order.value, this.filters.alone.checked, this.corrections];
    byId("filters").reset();
    this.filters.alone.checked = alone;
    this.filters.order.value = order;
    this.only = this.uses[use] ?? null;
    if (sense) this.filters.sense.value = /^\d+$/.test(sense) ? shown.merged(shown.senses[sense]).key : sense;
    if (field) this.filters[field].value = field === "period" ? value : `=${value.toLowerCase()}`;
    this.filters.sampled.checked = Boolean(field);
    this.search();
  }
}
