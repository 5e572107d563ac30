// The graph's tabs: searching, a node's neighbours, an edge's evidence, and matching a case.

import { ask, colour, labelName } from "./api.js";
import { $, html, onSubmit, showTab } from "./dom.js";
import { draw, edgeName } from "./drawing.js";
import { place } from "./records.js";
import { say } from "./words.js";

const MOST_EDGES = 1000;
let nodes, entry, matches;

const note = (...text) => html("p", { class: "note" }, text);
const chip = (node, text, onclick) => html("button", { class: `chip ${colour(node.label)}`, onclick }, text);

async function search() {
  entry = null;
  nodes = await ask("graph", `graph/search?${new URLSearchParams({ text: $("search").value })}`);
  showGraph();
  if (nodes?.length) openNode(nodes[0]);
}

async function openNode(node, limit = 6) {
  const answer = await ask("graph", `graph/nodes/${node.id}?limit=${limit}`);
  if (!answer) return;
  entry = { ...answer, limit };
  showTab("graph");
  showGraph();
}

function showGraph() {
  const chips = (nodes ?? []).map((node) => chip(node, node.name, () => openNode(node)));
  $("nodes").replaceChildren(...(nodes?.length === 0 ? [note(say("nothing"))] : chips));
  $("entry").replaceChildren();
  if (!entry) return;
  const { node, aliases, edges, totals, limit } = entry;
  const total = Object.values(totals).reduce((sum, count) => sum + count, 0);
  const onclick = () => openNode(node, Math.min(4 * limit, MOST_EDGES));
  $("entry").append(
    html("h2", {}, `${node.name} `, html("span", { class: "note" }, labelName(node.label))),
    note(aliases.length && say("aliases") + aliases.join("、")),
    note(say("drawn", edges.length, total)),
    draw(entry, Math.min(Math.max($("entry").clientWidth, 340), 640), openNode, openEdge),
    edges.length < total && limit < MOST_EDGES ? html("button", { onclick }, say("more")) : "",
  );
}

async function openEdge(edge, offset = 0) {
  const found = await ask("evidence", `graph/edges/${edge.id}/evidence?offset=${offset}`);
  if (!found) return;
  if (!offset) $("quotes").replaceChildren();
  $("edge").textContent = edgeName(edge);
  $("quotes").append(...found.map((evidence) => quote(evidence, edge.tail)));
  $("more-quotes").hidden = offset + found.length >= edge.evidence;
  $("more-quotes").onclick = () => openEdge(edge, offset + found.length);
  if (!$("evidence").open) $("evidence").showModal();
}

function quote(evidence, tail) {
  const characters = Array.from(evidence.sentence);
  const [start, end] = [evidence.start, evidence.end].map((offset) => offset - evidence.sentence_start);
  const part = (...range) => characters.slice(...range).join("");
  const mark = html("mark", { class: colour(tail.label) + (evidence.hypothetical ? " maybe" : "") }, part(start, end));
  const where = place([evidence.source, evidence.document], evidence);
  return html(
    "article",
    {},
    html("p", { class: "text", lang: "zh-CN" }, part(0, start), mark, part(end)),
    html("div", { class: "note" }, `${where} · ${say("score")} ${evidence.score.toFixed(2)}`),
  );
}

async function match() {
  matches = await ask("match", "graph/match", { text: $("case").value });
  showMatches();
}

function showMatches() {
  $("candidates").replaceChildren();
  if (!matches) return;
  const understood = ["signs", "denied"].map((key) => matches[key].length && `${say(key)}${matches[key].join("、")}　`);
  $("candidates").append(html("p", {}, say("lookup")), note(...understood), ...matches.candidates.map(candidate));
  if (!matches.candidates.length) $("candidates").append(note(say("nothing")));
}

function candidate(found) {
  const sign = ({ described, edge }) =>
    chip(edge.tail, described === edge.tail.name ? described : `${described} ≈ ${edge.tail.name}`, () => openEdge(edge));
  const row = (...children) => html("div", { class: "row" }, ...children);
  const small = (text) => html("span", { class: "note" }, text);
  const { disease, score } = found;
  return html(
    "article",
    {},
    row(chip(disease, disease.name, () => openNode(disease)), small(say("fit", score.toFixed(1)))),
    ["supporting", "against"].map((key) => found[key].length && row(small(say(key)), found[key].map(sign))),
  );
}

onSubmit("search-form", search);
onSubmit("match-form", match);
document.addEventListener("language", () => {
  showGraph();
  showMatches();
});
