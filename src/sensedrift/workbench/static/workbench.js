"use strict";
// What all pages of the workbench share: asking the server, its jobs, and keeping up with the study.

const BASE = document.currentScript.dataset.base;
const pageAt = (name, query) => `${BASE}${name}?${new URLSearchParams(query)}`;
const link = (text, href) => Object.assign(element("a", text), { href });
const button = (text, onclick) => Object.assign(element("button", text), { onclick });
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const SILENCE = "The workbench does not answer. If it has stopped, start it again and use its new address.";
const KEYS = [..."1234567890abcdefghijklmopqrtvwyz"]; // for the senses. The rest do other things.

function dialogCalled(id, title, ...content) {
  const dialog = Object.assign(element("dialog", ""), { id, ariaLabel: title });
  dialog.append(element("h2", title), ...content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// A dialog for one decision a keystroke. Each choice has a key, a text and a function, and gets a button.
function keyedDialog(title, choices, ...content) {
  const controls = element("p", "", "controls");
  const buttons = new Map(choices.map(([key, text, choose]) => {
    const pressed = controls.appendChild(button("", choose));
    pressed.append(element("kbd", key), " ", element("bdi", text));
    return [key, pressed];
  }));
  const dialog = dialogCalled("reviewing", title, ...content, controls);
  controls.append(button("Close", () => dialog.close()));
  Object.assign(dialog, { tabIndex: -1 }).focus();
  dialog.onkeydown = ({ key, repeat, ctrlKey, metaKey, altKey }) => {
    if (!(repeat || ctrlKey || metaKey || altKey)) buttons.get(key.toLowerCase())?.click();
  };
  return { dialog, buttons };
}

async function post(action, values = {}) {
  const response = await fetch(BASE + action, { method: "POST", body: JSON.stringify({ annotator: byId("annotator").value, ...values }) }).catch(() => null);
  if (!response) throw new Error(SILENCE);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Each kind of message stays until it is cleared, or dismissed.
const troubles = new Map();
function complain(kind, message, ...buttons) {
  if ((troubles.get(kind)?.[0] ?? "") === message) return;
  if (message) troubles.set(kind, [message, ...buttons]);
  else troubles.delete(kind);
  byId("trouble").hidden = !troubles.size;
  byId("trouble").replaceChildren(...[...troubles.values()].flat().flatMap((part) => [part, " "]));
}

function showJobs(jobs) {
  for (const shown of [...byId("jobs").children]) if (!jobs.some((job) => `job-${job.id}` === shown.id)) shown.remove();
  for (const { id, title, step, share } of jobs) {
    const shown = byId(`job-${id}`) ?? byId("jobs").appendChild(Object.assign(element("p", ""), { id: `job-${id}` }));
    if (!shown.firstChild) {
      const cancel = Object.assign(button("Cancel", () => act("cancel", { job: id })), { ariaLabel: `Cancel: ${title}` });
      shown.append(element("span", ""), Object.assign(element("progress", ""), { ariaLabel: title }), cancel);
    }
    const [text, bar] = shown.children;
    text.textContent = `${title}. ${step}…`;
    if (share === null) bar.removeAttribute("value");
    else bar.value = share;
  }
}

const study = {
  revision: null, // of the study, when this page last looked
  shown: null, // the part that follows it, as the server gave it

  // Show what is new. A page that was waiting for another gives way to that.
  async refresh() {
    const here = byId("follows");
    if (!here) return;
    const there = parsed(await (await fetch(location.href)).text()).getElementById("follows");
    if (!there || "waiting" in here.dataset !== "waiting" in there.dataset) return location.reload();
    if (there.outerHTML === this.shown) return;
    this.shown = there.outerHTML;
    here.replaceWith(there);
    enliven();
  },

  async look() {
    try {
      const { jobs, revision } = await post("status");
      complain("status", "");
      showJobs(jobs);
      if (revision !== this.revision) await this.refresh();
      this.revision = revision;
    } catch ({ message }) {
      complain("status", message);
      this.revision = null;
    }
  },

  async watch() {
    if (!document.hidden) await this.look();
    setTimeout(() => this.watch(), byId("jobs").firstChild ? 250 : 1500);
  },
};

async function act(action, values) {
  try {
    complain("act", "");
    const next = await post(action, values);
    if (next && next !== location.pathname + location.search) location.assign(next);
    else await study.look();
  } catch ({ message }) {
    complain("act", `That was not done. ${message}`, button("Dismiss", () => complain("act", "")));
  }
}

function copyWithSource(pressed) {
  const holder = pressed.closest("li, article");
  const [text, source] = [pressed.dataset.copy, ".source"].map((selector) => holder.querySelector(selector));
  getSelection().selectAllChildren(text);
  navigator.clipboard?.writeText(`${text.textContent.trim()} (${source.textContent})`).then(() => { pressed.textContent = "Copied"; }, () => {});
}

document.addEventListener("DOMContentLoaded", () => {
  study.revision = document.querySelector("header").dataset.revision;
  document.addEventListener("click", async ({ target }) => {
    if (target.dataset.copy) copyWithSource(target);
    if (!target.matches("button[data-post]")) return;
    target.disabled = true;
    await act(target.dataset.post, JSON.parse(target.dataset.values));
    target.disabled = false;
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.post) return;
    event.preventDefault();
    act(event.target.dataset.post, Object.fromEntries(new FormData(event.target, event.submitter)));
  });
  byId("annotator").value = localStorage.getItem("annotator") ?? "";
  byId("annotator").oninput = ({ target }) => localStorage.setItem("annotator", target.value);
  study.watch();
});
