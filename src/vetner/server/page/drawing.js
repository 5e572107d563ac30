// A node and its neighbours, drawn as a tree from left to right, which stays readable on a phone.

import { colour, relationName } from "./api.js";
import { svg } from "./dom.js";
import { say } from "./words.js";

const ROW = 32;
const LETTER = 14;

export const edgeName = (edge) => `${edge.head.name} · ${relationName(edge.relation)} · ${edge.tail.name}`;

function button(name, action, ...children) {
  const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), action());
  return svg("g", { role: "button", tabindex: 0, "aria-label": name, onclick: action, onkeydown }, children);
}

function box(node, x, y, width) {
  const letters = Array.from(node.name);
  const room = Math.floor(width / LETTER) - 1;
  const name = letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : node.name;
  return svg(
    "g",
    { class: colour(node.label) },
    svg("title", {}, node.name),
    svg("rect", { x, y: y - 13, width, height: 26, rx: 6 }),
    svg("text", { x: x + width / 2, y }, name),
  );
}

export function draw({ node, edges }, width, openNode, openEdge) {
  const own = Math.min(0.3 * width, LETTER * (node.name.length + 2));
  const right = 0.6 * width;
  const fork = (own + right - 40) / 2;
  const lines = [];
  const shapes = [box(node, 0, ROW, own)];
  let y = ROW;
  for (const relation of new Set(edges.map((edge) => edge.relation))) {
    const top = y;
    for (const edge of edges.filter((edge) => edge.relation === relation)) {
      const other = edge.head.id === node.id ? edge.tail : edge.head;
      const tint = { class: colour(other.label) };
      const d = `M${own} ${ROW}H${own + 8}V${top}H${right - 52}V${y}H${right}`;
      const circle = svg("circle", { cx: right - 26, cy: y, r: 13 });
      const count = svg("text", { x: right - 26, y, class: "count" }, String(edge.evidence));
      lines.push(svg("path", { ...tint, d }));
      shapes.push(
        button(say("evidence") + edgeName(edge), () => openEdge(edge), svg("g", tint, circle, count)),
        button(other.name, () => openNode(other), box(other, right, y, width - right)),
      );
      y += ROW;
    }
    shapes.push(svg("text", { x: fork, y: top - 10, class: "count" }, relationName(relation)));
    y += ROW / 2;
  }
  return svg("svg", { viewBox: `0 0 ${width} ${y}` }, lines, shapes);
}
