// A document as highlighted text beside a table of its entities.

import { colour, labelName } from "./api.js";
import { html } from "./dom.js";
import { say } from "./words.js";

const PIECE = 1500; // characters: a longer text is shown bit by bit
const CLASSES = { negated: "no", hypothetical: "maybe" };

/** As in the spreadsheet, an inner entity shares its outer one's status: 排除大肠杆菌病 does not report 大肠杆菌. */
export function addStatuses({ entities }) {
  let outer = { end: 0 };
  for (const entity of entities) {
    const isInner = entity.end <= outer.end;
    entity.status = entity.negated ? "negated" : entity.hypothetical ? "hypothetical" : isInner ? outer.status : "";
    if (!isInner) outer = entity;
  }
}

export const place = (names, { sheet, row, page }) =>
  [...names, sheet, row && say("row", row), page && say("page", page)].filter(Boolean).join(" · ");

/** The record's articles: one or, for a long text, several that end between entities and, if possible, at a line's end. */
export function* articles(record, hidden) {
  const characters = Array.from(record.text); // offsets count code points, and JavaScript's strings do not
  const entities = record.entities.filter((entity) => !hidden.has(entity.label));
  let start = 0;
  let next = 0;
  do {
    let end = Math.min(start + PIECE, characters.length);
    if (end < characters.length) end = start + (characters.slice(start, end).lastIndexOf("\n") + 1 || PIECE);
    const first = next;
    while (entities[next]?.start < end) end = Math.max(end, entities[next++].end);
    yield article(start ? "" : heading(record), characters, start, end, entities.slice(first, next));
    start = end;
  } while (start < characters.length);
}

function heading({ id, text, entities, relations, ...rest }) {
  const { [rest.vetner_source ? "vetner_source" : "source"]: source, ...cells } = rest;
  if (!source) return "";
  const others = Object.entries(cells)
    .filter(([name, value]) => !Object.hasOwn(source.columns ?? {}, name) && value !== "" && typeof value !== "object")
    .map(([name, value]) => `${name}：${value}`);
  const ownId = String(id ?? "").startsWith(source.file) ? "" : id;
  return [place([ownId], source), ...others].filter(Boolean).join("　");
}

function article(note, characters, start, end, entities) {
  const text = html("p", { class: "text", lang: "zh-CN" });
  const rows = html("tbody", {});
  const open = [{ element: text, end }];
  let position = start;

  function advance(stop) {
    for (;;) {
      const { element, end } = open.at(-1);
      element.append(characters.slice(position, (position = Math.min(end, stop))).join(""));
      if (end > stop || open.length === 1) return;
      open.pop();
    }
  }

  for (const entity of entities) {
    const cells = [labelName(entity.label), entity.concept, entity.status && say(entity.status), entity.score?.toFixed(2)];
    const classes = `${colour(entity.label)} ${CLASSES[entity.status] ?? ""}`;
    const name = html("mark", { class: classes }, entity.text);
    const row = html("tr", {}, [name, ...cells].map((cell) => html("td", {}, cell)));
    // A phone shows no tooltips, so a tap finds the entity's row.
    const onclick = (event) => {
      event.stopPropagation();
      rows.querySelector(".chosen")?.classList.remove("chosen");
      row.classList.add("chosen");
      row.scrollIntoView({ block: "nearest" });
    };
    const element = html("mark", { class: classes, title: cells.filter(Boolean).join(" · "), onclick });
    advance(entity.start);
    open.at(-1).element.append(element);
    open.push({ element, end: Math.min(entity.end, open.at(-1).end) });
    rows.append(row);
  }
  advance(end);

  const headings = ["entity", "label", "concept", "status", "score"].map((key) => html("th", {}, say(key)));
  const table = html("div", { class: "table" }, html("table", {}, html("thead", {}, html("tr", {}, headings)), rows));
  return html("article", { class: "record" }, html("div", { class: "note" }, note), text, entities.length && table);
}
