"use strict";
// Text from the corpus only ever goes into the page as text nodes.

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const byId = (id) => document.getElementById(id);
const straight = (text) => text.normalize().replace(/[‘’ʼ]/g, "'");

function plain(text) {
  return straight(text).normalize("NFD").replace(/\p{M}/gu, "").replace(/[“”„]/g, '"').replace(/\s+/g, " ").toLowerCase();
}

// A test of plain text, or null for an empty search. `|` parts alternatives, and `*` is any run of letters.
function matcher(search) {
  const escaped = (text) => text.replace(/[\\^$.+?()[\]{}]/g, "\\$&");
  // Each star takes the least that it can and keeps it, so that many of them cannot stall the page.
  let stars = 0;
  const pattern = (text) => text.split(/\*+/).map(escaped).reduce((before, next) => {
    stars += 1;
    return `${before}(?=([\\p{L}\\p{N}'-]*?${next}))\\${stars}(?:)`;
  });
  const alternatives = plain(search).split("|").map((text) => text.trim().replace(/^\*+|\*+$/g, "")).filter((text) => text.trim());
  const expression = new RegExp(alternatives.map(pattern).join("|"), "u");
  return alternatives.length ? (text) => expression.test(text) : null;
}

// After the # stand a place in the page, a question mark, and the filters.
const address = {
  get parts() { return location.hash.slice(1).split("?"); },

  keep(state) {
    const query = String(new URLSearchParams(state));
    history.replaceState(null, "", `#${this.parts[0]}${query && "?"}${query}`);
  },

  goTo(place) {
    history.pushState(null, "", `#${[place, ...this.parts.slice(1)].join("?")}`);
    this.reveal();
  },

  reveal() {
    const place = byId(this.parts[0]);
    if (!place) return;
    place.closest("details")?.setAttribute("open", "");
    place.tabIndex = -1;
    place.scrollIntoView();
    place.focus({ preventScroll: true });
  },

  follow(restore) {
    const read = () => restore(new URLSearchParams(this.parts[1]));
    addEventListener("popstate", read);
    read();
  },
};

function download(name, content) {
  Object.assign(element("a", ""), { download: name, href: URL.createObjectURL(content) }).click();
}

function offerSaving(chart) {
  const name = `${document.title} ${chart.dataset.name ?? "chart"}`;
  const [svg, png] = ["SVG", "PNG"].map((kind) => element("button", `Save as ${kind}`, "save"));
  function text() {
    const copy = chart.cloneNode(true);
    for (const link of copy.querySelectorAll("a")) link.replaceWith(link.lastElementChild);
    return new XMLSerializer().serializeToString(copy);
  }
  svg.onclick = () => download(`${name}.svg`, new Blob([text()], { type: "image/svg+xml" }));
  png.onclick = async () => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text())}` });
    await image.decode();
    const canvas = Object.assign(element("canvas", ""), { width: 4 * image.width, height: 4 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((content) => download(`${name}.png`, content));
  };
  chart.after(svg, png);
}

function sortAndSearch(table) {
  const [search, more, count, statistics] = ["search", "more", "count", "statistics"].map(byId);
  const [rows, headers] = [[...table.tBodies[0].rows], [...table.tHead.rows[0].cells]];
  const ranks = new Map(rows.map((row, rank) => [row, rank]));
  const step = Number(table.dataset.step);
  const words = new Map(rows.map((row) => [row, plain(row.cells[1].textContent)]));
  let limit = step;
  function show() {
    const matches = matcher(search.value);
    const found = rows.filter((row) => !matches || matches(words.get(row)));
    const shown = found.slice(0, limit);
    for (const row of shown) row.hidden = false;
    table.tBodies[0].replaceChildren(...shown);
    more.hidden = found.length <= limit;
    count.textContent = `${shown.length} of ${found.length} words`;
  }
  function sort(header, sign) {
    const keys = new Map(rows.map((row) => {
      const cell = row.cells[header.cellIndex];
      return [row, cell.dataset.value ?? cell.textContent];
    }));
    const compare = header.classList.contains("number") ? (a, b) => a - b : new Intl.Collator(undefined, { numeric: true }).compare;
    rows.sort((first, second) => {
      const [a, b] = [keys.get(first), keys.get(second)];
      return !a - !b || sign * compare(a, b) || ranks.get(first) - ranks.get(second); // Empty cells stay last.
    });
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
  }
  function changed() {
    const sorted = headers.find((header) => header.ariaSort);
    const order = sorted.cellIndex || sorted.ariaSort === "descending" ? sorted.textContent : "";
    const state = { text: search.value, statistics: statistics.checked && 1, order, down: sorted.ariaSort === "descending" && 1, rows: limit > step && limit };
    address.keep(Object.entries(state).filter(([, value]) => value));
    show();
  }
  for (const header of headers.filter((one) => one.firstElementChild)) {
    header.firstElementChild.onclick = () => {
      sort(header, { ascending: -1, descending: 1 }[header.ariaSort] ?? ("highest" in header.dataset ? -1 : 1));
      changed();
    };
  }
  search.oninput = statistics.onchange = changed;
  more.onclick = () => { limit *= 4; changed(); };
  address.follow((state) => {
    search.value = state.get("text") ?? "";
    statistics.checked = state.has("statistics");
    limit = Math.max(step, Number(state.get("rows")) || 0);
    sort(headers.find((header) => header.textContent === state.get("order")) ?? headers[0], state.has("down") ? -1 : 1);
    show();
  });
}

// Give their controls to charts and tables that are new to the page.
function enliven() {
  document.querySelectorAll("figure:not(:has(.save)) > svg").forEach(offerSaving);
  document.querySelectorAll("#words").forEach(sortAndSearch);
  document.dispatchEvent(new Event("enlivened"));
}

document.addEventListener("DOMContentLoaded", () => {
  enliven();
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    address.goTo(link.getAttribute("href").slice(1));
  });
});

addEventListener("load", () => performance.getEntriesByType("navigation")[0]?.type === "navigate" && address.reveal());
