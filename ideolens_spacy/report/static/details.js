"use strict";
// Points out a span's extent, and explains the spans that the reader clicks on.
(() => {
  const list = document.getElementById("list");
  const popover = document.getElementById("details");
  const MARGIN = 8;

  function highlight(tag) {
    for (const part of list.querySelectorAll(".pointed")) part.classList.remove("pointed");
    const parts = tag?.closest(".body").querySelectorAll(`u[data-mark="${tag.dataset.mark}"]`);
    for (const part of parts ?? []) part.classList.add("pointed");
  }

  function tagsAt(target) {
    if (target.matches(".tag")) return [target];
    const tags = [];
    for (let part = target; part.matches("[data-mark]"); part = part.parentElement) {
      tags.push(part.closest(".body").querySelector(`.tag[data-mark="${part.dataset.mark}"]`));
    }
    return tags.filter((tag) => !tag.classList.contains("off"));
  }

  function element(name, text, className = "") {
    return Object.assign(document.createElement(name), { textContent: text, className });
  }

  function explanation(tag) {
    const boxes = [...document.querySelectorAll(".technique input")];
    const entry = boxes.find((box) => box.value === tag.dataset.label).closest(".technique");
    const category = entry.closest("fieldset");
    const section = element("section", "", category.className);
    section.append(
      element("h4", tag.dataset.name),
      element("p", category.querySelector("legend u").textContent, "note"),
      element("p", entry.querySelector(".definition").textContent),
      element("p", `Score ${tag.dataset.percent}: the model's estimate that this span is right.`, "note"),
    );
    if (tag.classList.contains("quoted")) {
      section.append(element("p", "Inside quotation marks: these may not be the author's own words.", "note"));
    }
    return section;
  }

  function openBelow(box) {
    popover.showPopover();
    const furthest = document.documentElement.clientWidth - popover.offsetWidth - MARGIN;
    const fitsBelow = box.bottom + popover.offsetHeight + MARGIN < innerHeight;
    const top = fitsBelow ? box.bottom + MARGIN : Math.max(0, box.top - popover.offsetHeight - MARGIN);
    popover.style.left = `${scrollX + Math.max(MARGIN, Math.min(box.left, furthest))}px`;
    popover.style.top = `${scrollY + top}px`;
  }

  list.addEventListener("click", ({ target }) => {
    const tags = tagsAt(target);
    // A reader who is selecting words to copy is left in peace.
    if (!tags.length || (target.matches("u") && !getSelection().isCollapsed)) return;
    popover.replaceChildren(...tags.map(explanation));
    highlight(tags[0]);
    openBelow(target.getBoundingClientRect());
  });
  list.addEventListener("keydown", (event) => {
    if (!event.target.matches(".tag") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.target.click();
  });
  for (const type of ["mouseover", "focusin"]) {
    list.addEventListener(type, ({ target }) => highlight(target.closest(".tag")));
  }
})();
