// The first tab: text or a file goes in, and highlighted records or a workbook come out.

import { ask, colour, labelName, server, showError } from "./api.js";
import { $, html, onSubmit, showTab } from "./dom.js";
import { addStatuses, articles } from "./records.js";
import { say } from "./words.js";

const EXAMPLE =
  "某场3头奶牛采食大量苜蓿后发病，左侧腹部膨大，反刍停止，呼吸困难，未见腹泻。诊断为瘤胃鼓气，排除口蹄疫。\n" +
  "瘤胃穿刺放气后灌服鱼石脂。另有1头乳房红肿，疑似金黄色葡萄球菌引起的乳房炎，肌注青霉素。";
const AT_A_TIME = 25;

const hidden = new Set();
let file, shown, unshown;

async function extract(path, body, name) {
  $("results").hidden = true;
  const answer = await ask("extract", path, body);
  if (!answer) return;
  answer.documents.forEach(addStatuses);
  shown = { ...answer, path, body, name };
  hidden.clear();
  showResults();
  $("results").hidden = false;
}

function extractText() {
  $("file-form").hidden = true;
  extract("extract", { texts: [$("text").value] }, "vetner");
}

function extractFile() {
  const body = new FormData();
  body.append("file", file);
  for (const field of ["column", "sheet"]) {
    const names = $(`${field}s`).value.split(/[,，]/).map((name) => name.trim());
    for (const name of names.filter(Boolean)) body.append(field, name);
  }
  extract("extract/file", body, `${file.name.replace(/\.[^.]*$/, "")}-vetner`);
}

function takeFiles(files) {
  if (files.length !== 1) return showError(say("oneFile"));
  [file] = files;
  showTab("extract");
  $("file-form").reset();
  $("file-form").hidden = false;
  $("file-name").textContent = file.name;
  extractFile();
}

function showResults() {
  const entities = shown.documents.flatMap((record) => record.entities);
  const counts = new Map(server.labels.map((label) => [label.name, 0]));
  for (const { label } of entities) counts.set(label, (counts.get(label) ?? 0) + 1);
  $("labels").replaceChildren(...[...counts].filter(([, count]) => count).map(filter));
  $("notes").textContent = shown.notes?.join("\n") ?? "";
  $("summary").textContent = say("summary", shown.documents.length, entities.length);
  showRecords();
}

function filter([label, count]) {
  const onclick = ({ target }) => {
    if (!hidden.delete(label)) hidden.add(label);
    target.setAttribute("aria-pressed", !hidden.has(label));
    showRecords();
  };
  const properties = { class: `chip ${colour(label)}`, "aria-pressed": !hidden.has(label), onclick };
  return html("button", properties, `${labelName(label)} ${count}`);
}

function* allArticles() {
  for (const record of shown.documents) yield* articles(record, hidden);
}

function showRecords() {
  const rest = allArticles();
  unshown = { rest, next: rest.next() };
  $("records").replaceChildren();
  showMore();
}

function showMore() {
  for (let count = 0; count < AT_A_TIME && !unshown.next.done; count++) {
    $("records").append(unshown.next.value);
    unshown.next = unshown.rest.next();
  }
  $("more").hidden = unshown.next.done;
}

async function download() {
  const { path, body, name } = shown;
  const workbook = await ask("download", `${path}?format=xlsx`, body, (response) => response.blob());
  if (!workbook) return;
  const href = URL.createObjectURL(workbook);
  html("a", { href, download: `${name}.xlsx` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

onSubmit("extract-form", extractText);
onSubmit("file-form", extractFile);
$("example").onclick = () => {
  $("text").value = EXAMPLE;
  extractText();
};
$("choose").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  takeFiles(target.files);
  target.value = ""; // so that the same file can be chosen again
};
$("more").onclick = showMore;
$("download").onclick = download;
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") takeFiles(event.dataTransfer.files);
  });
}
document.addEventListener("language", () => shown && showResults());
