"use strict";
// Text from the corpus only ever goes into the page as text nodes.

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function offerSaving(chart) {
  const button = element("button", "Save as SVG", "save");
  button.onclick = () => {
    const link = element("a", "");
    const text = new XMLSerializer().serializeToString(chart);
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = `${document.title} ${chart.dataset.name ?? "chart"}.svg`;
    link.click();
  };
  chart.after(button);
}

function showSentences() {
  const tip = document.body.appendChild(element("div", "", "tip"));
  tip.hidden = true;
  tip.role = "tooltip";
  function show({ target }) {
    const { left, word, right, source } = target.dataset ?? {};
    tip.hidden = word === undefined;
    if (tip.hidden) return;
    tip.replaceChildren(left, element("mark", word), right, element("div", source, "quiet"));
    tip.style.left = 0;
    const at = target.getBoundingClientRect();
    const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
    const fitsBelow = at.bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(at.left, room))}px`;
    tip.style.top = `${scrollY + (fitsBelow ? at.bottom + 8 : at.top - tip.offsetHeight - 8)}px`;
  }
  document.addEventListener("pointerover", show);
}

function sortAndSearch(table) {
  const [search, more, count] = ["search", "more", "count"].map((id) => document.getElementById(id));
  const rows = [...table.tBodies[0].rows];
  const step = Number(table.dataset.step);
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = new Map(rows.map((row) => [row, plain(row.cells[1].textContent)]));
  let limit = step;
  function show() {
    const wanted = plain(search.value.trim());
    const found = rows.filter((row) => words.get(row).includes(wanted));
    const shown = found.slice(0, limit);
    for (const row of shown) row.hidden = false;
    table.tBodies[0].replaceChildren(...shown);
    more.hidden = found.length <= limit;
    count.textContent = `${shown.length} of ${found.length} words`;
  }
  function sort(header) {
    const numeric = header.classList.contains("number");
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    const keys = new Map(rows.map((row) => {
      const cell = row.cells[header.cellIndex];
      return [row, cell.dataset.value ?? cell.textContent];
    }));
    const compare = numeric ? (a, b) => a - b : new Intl.Collator(undefined, { numeric: true }).compare;
    rows.sort((first, second) => {
      const [a, b] = [keys.get(first), keys.get(second)];
      return !a - !b || sign * compare(a, b); // Empty cells stay last.
    });
    for (const other of header.parentNode.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    show();
  }
  for (const button of table.tHead.querySelectorAll("button")) {
    button.onclick = () => sort(button.parentNode);
  }
  search.oninput = show;
  more.onclick = () => { limit *= 4; show(); };
  show();
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("figure > svg").forEach(offerSaving);
  document.querySelectorAll("#words").forEach(sortAndSearch);
  showSentences();
});
