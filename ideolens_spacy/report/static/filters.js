"use strict";
// Chooses the texts and spans on show. Everything is in the page already; this only hides.
(() => {
  const PAGE = 20;
  const byId = (id) => document.getElementById(id);
  const number = (value) => value.toLocaleString("en");
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const boxes = [...document.querySelectorAll(".technique input")];
  const texts = [...document.querySelectorAll(".text")].map((element) => ({
    element,
    tags: [...element.querySelectorAll(".tag")],
    results: [...element.querySelectorAll(".trait")].map((trait) => trait.dataset.result),
  }));
  let limit = PAGE;

  function words(text) {
    const parts = () => [...text.element.querySelectorAll("h3, dd, .body")];
    return (text.words ??= fold(parts().map((part) => part.textContent).join("\n")));
  }

  function chosenTexts() {
    const [group, result, search] = ["group", "result", "search"].map((id) => byId(id).value);
    return texts.filter(
      (text) =>
        (!group || text.element.dataset.group === group) &&
        (!result || text.results.includes(result)) &&
        (!search || words(text).includes(fold(search))),
    );
  }

  function showSpans(text, isShown) {
    const shown = new Set(text.tags.filter(isShown).map((tag) => tag.dataset.mark));
    for (const part of text.element.querySelectorAll("[data-mark]")) {
      part.classList.toggle("off", !shown.has(part.dataset.mark));
    }
  }

  function showTallies(tags) {
    const tallies = new Map();
    for (const { dataset } of tags) tallies.set(dataset.label, (tallies.get(dataset.label) ?? 0) + 1);
    for (const box of boxes) {
      box.closest(".technique").querySelector(".tally").textContent = number(tallies.get(box.value) ?? 0);
    }
  }

  function showStatus(matching, shown) {
    let status = `Showing ${number(shown)} of ${number(matching)} ${matching === 1 ? "text" : "texts"}.`;
    if (!matching) status = "No text matches.";
    const size = Number(byId("group").selectedOptions[0].dataset.size ?? 0);
    const held = texts.filter((text) => text.element.dataset.group === byId("group").value).length;
    if (held < size) status += ` This file holds ${number(held)} of the group's ${number(size)}.`;
    byId("status").textContent = texts.length === 1 && matching && held >= size ? "" : status;
    byId("more").hidden = shown === matching;
    byId("reset").hidden = controls().every(isUntouched);
  }

  function update() {
    const lowest = byId("threshold").valueAsNumber;
    const voice = byId("voice").value;
    const labels = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
    // Scores are compared as they are printed, so a span at "60%" stays when the slider is at 60.
    const passes = (tag) =>
      Math.round(tag.dataset.score * 100) >= lowest && (!voice || (voice === "quoted") === tag.matches(".quoted"));
    const isShown = (tag) => labels.has(tag.dataset.label) && passes(tag);

    const chosen = chosenTexts();
    const matching = chosen.filter((text) => !byId("only-marked").checked || text.tags.some(isShown));
    const shown = new Set(matching.slice(0, limit));
    for (const text of texts) text.element.classList.toggle("shown", shown.has(text));
    for (const text of shown) showSpans(text, isShown);
    showTallies(chosen.flatMap((text) => text.tags).filter(passes));
    showStatus(matching.length, shown.size);
    byId("threshold-value").textContent = `${lowest}%`;
    byId("list").classList.toggle("no-tags", !byId("show-tags").checked);
  }

  const controls = () => [...byId("filters").querySelectorAll("input, select")];
  const isUntouched = (control) =>
    control.type === "checkbox"
      ? control.checked === control.defaultChecked
      : control.value === (control.defaultValue ?? "");

  function reset() {
    for (const control of controls()) {
      if (control.type === "checkbox") control.checked = control.defaultChecked;
      else control.value = control.defaultValue ?? "";
    }
  }

  function restart() {
    limit = PAGE;
    update();
  }

  function checkTechniques(isWanted) {
    for (const box of boxes) box.checked = isWanted(box.value);
  }

  function onlyTechnique(label) {
    checkTechniques((value) => value === label);
    byId("only-marked").checked = true;
  }

  // From a chart or table above to the texts behind it.
  function leadTo({ group, result, technique, voice, place = "texts" }) {
    reset();
    byId("group").value = group ?? "";
    byId("result").value = result ?? "";
    byId("voice").value = voice ?? "";
    if (technique !== undefined) onlyTechnique(technique);
    restart();
    byId(place).scrollIntoView();
  }

  const actions = {
    all: () => checkTechniques(() => true),
    none: () => checkTechniques(() => false),
    reset,
  };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", () => {
      action();
      restart();
    });
  }
  byId("more").addEventListener("click", () => {
    limit += PAGE;
    update();
  });
  byId("filters").addEventListener("input", restart);
  document.addEventListener("choose-group", (event) => leadTo({ group: event.detail }));
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.matches(".lead")) leadTo(button.dataset);
    if (button?.matches(".technique button")) {
      onlyTechnique(button.dataset.technique);
      restart();
    }
  });

  byId("filters").open = matchMedia("(min-width: 56rem)").matches;
  byId("list").classList.add("paged");
  update();
})();
