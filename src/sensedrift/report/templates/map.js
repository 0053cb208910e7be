"use strict";
// From a bar of a chart, or a mark on a map, to its sentences.

function pointAtUses(list) {
  const tip = Object.assign(document.body.appendChild(element("div", "", "tip")), { hidden: true, role: "status" });
  function showTip(mark) {
    const use = list.uses[mark?.dataset?.use];
    tip.hidden = !use;
    if (!use) return;
    tip.replaceChildren(sentenceOf(use, list.language), element("p", sourceOf(use), "quiet"));
    tip.style.left = 0;
    const at = mark.getBoundingClientRect();
    const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
    const fitsBelow = at.bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(at.left, room))}px`;
    tip.style.top = `${scrollY + (fitsBelow ? at.bottom + 8 : at.top - tip.offsetHeight - 8)}px`;
  }
  function open(link) {
    tip.hidden = true;
    if (link.dataset.use) address.goTo("uses"); // A bar is a link, and has gone there already.
    list.goTo(link.dataset);
  }
  document.addEventListener("pointerover", ({ target }) => showTip(target));
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-sense], [data-use]");
    if (link) open(link);
  });
  function steer(map) {
    const marks = [...map.querySelectorAll("[data-use]")];
    let at = -1;
    map.onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (event.target !== map) return;
      if (event.key === "Enter" && at >= 0) open(marks[at]);
      if (event.key === "Escape") showTip(null);
      if (!step) return;
      event.preventDefault();
      if (at < 0) marks.sort((a, b) => a.getBBox().x - b.getBBox().x);
      marks[at]?.classList.remove("current");
      at = (Math.max(at, step > 0 ? -1 : 0) + step + marks.length) % marks.length;
      marks[at].classList.add("current");
      showTip(marks[at]);
    };
    map.onblur = () => showTip(null);
  }
  const steerAll = () => document.querySelectorAll(".map").forEach(steer);
  document.addEventListener("enlivened", steerAll);
  steerAll();
}
