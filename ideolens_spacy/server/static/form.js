"use strict";
// Sends the form, then shows the report that comes back and offers the results as files.
const byId = (id) => document.getElementById(id);
const TYPES = { html: "text/html", csv: "text/csv", json: "application/json" };
const info = fetch("api/model").then((response) => response.json());
let chosen = [];

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

function choose(files) {
  chosen = files;
  const entry = (file) => {
    const remove = element("button", { type: "button", className: "link", textContent: "remove" });
    remove.addEventListener("click", () => choose(chosen.filter((other) => other !== file)));
    const item = element("li");
    item.append(element("bdi", { textContent: file.name }), remove);
    return item;
  };
  byId("chosen").replaceChildren(...chosen.map(entry));
}

async function send() {
  const limit = (await info).max_upload_bytes;
  const tooLarge = `That is more than the limit of ${limit / 1e6} MB. Use ideolens analyze, or raise --max-upload-mb.`;
  // A browser that is cut off while sending would report only a network error.
  if (new Blob([byId("text").value, ...chosen]).size > limit) throw new Error(tooLarge);
  const body = new FormData(byId("form"));
  for (const file of chosen) body.append("files", file);
  const response = await fetch("view", { method: "POST", body }).catch(() => {
    throw new Error("The request failed. Is ideolens serve still running, and are the files unchanged since you chose them?");
  });
  if (response.status === 413) throw new Error(tooLarge);
  if (response.status >= 500) throw new Error("The server failed. Its terminal says why.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function showResults(visible) {
  byId("start").hidden = visible;
  byId("results").hidden = !visible;
}

function show({ files, messages }) {
  for (const [ending, type] of Object.entries(TYPES)) {
    const link = byId(`save-${ending}`);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([files[ending]], { type }));
  }
  byId("messages").replaceChildren(...messages.map((textContent) => element("li", { textContent })));
  showResults(true);
  byId("report").contentWindow.location.replace(byId("save-html").href);
}

function setBusy(busy) {
  byId("analyse").disabled = busy;
  byId("busy").hidden = !busy;
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("error").hidden = true;
  setBusy(true);
  try {
    show(await send());
  } catch (error) {
    Object.assign(byId("error"), { textContent: error.message, hidden: false });
    if (chosen.length && error.message.includes("--")) byId("options").open = true;
  } finally {
    setBusy(false);
  }
});
byId("back").addEventListener("click", () => showResults(false));
byId("files").addEventListener("change", ({ target }) => {
  choose([...chosen, ...target.files]);
  target.value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") choose([...chosen, ...event.dataTransfer.files]);
  });
}
info.then(({ model }) => (byId("model").textContent = `Model: ${model}.`));
