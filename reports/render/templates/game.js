"use strict";
const game = JSON.parse(document.getElementById("game").textContent);
const { frames, values, names } = game;
const byId = (id) => document.getElementById(id);
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#7d8999", "#e69f00", "#56b4e9", "#8a63d2"];
const DASHES = ["", "6 3", "2 2", "8 2 2 2"];
const PLOT = { left: 34, right: 390, top: 10, bottom: 148 };
const last = frames.length - 1;
let now = 0;

// Names are the user's, so they only ever become text.
function add(parent, tag, className, text) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  node.textContent = text ?? "";
  return node;
}

function addShape(parent, tag, attributes, text) {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text ?? "";
  return node;
}

function drawRow(parent, [label, pieces, words, boxed], changed) {
  const row = add(parent, "div", changed ? "row changed" : "row");
  add(row, "b", "", label);
  const shelf = add(row, "div", "pieces");
  for (const [text, colour, shape, faint, about] of pieces) {
    add(shelf, "span", `piece ${shape} ${colour}${faint ? " faint" : ""}`, text).title = about;
  }
  if (words && !boxed) add(shelf, "span", "", words);
}

function drawTable() {
  const table = byId("table"), earlier = frames[Math.max(0, now - 1)];
  table.replaceChildren();
  frames[now].panels.forEach((number, place) => {
    const [title, rows, seat] = game.panels[number];
    const before = new Set(game.panels[earlier.panels[place]]?.[1]);
    const panel = add(table, "section", seat !== null && seat === frames[now].mover ? "panel moving" : "panel");
    if (seat !== null) panel.style.setProperty("--seat", COLOURS[seat]);
    add(panel, "h2", "", title);
    let boxes = null;
    for (const stored of rows) {
      const row = game.rows[stored];
      boxes = row[3] ? boxes ?? add(panel, "div", "boxes") : null;
      drawRow(boxes ?? panel, row, !before.has(stored));
    }
  });
}

function turnStart(frame) {
  while (frame > 1 && !frames[frame - 1].endsTurn) frame -= 1;
  return frame;
}

function turnEnd(frame) {
  while (frame < last && !frames[frame].endsTurn) frame += 1;
  return frame;
}

function drawTold() {
  const told = byId("told");
  told.replaceChildren();
  for (let frame = turnStart(now); frame <= now; frame += 1) {
    for (const line of frames[frame].lines) {
      const indent = line.length - line.trimStart().length;
      const kind = indent === 0 ? "heading" : indent > 4 ? "aside" : "";
      add(told, "p", `${kind} ${frame === now ? "now" : ""}`, line.trim());
    }
  }
  told.scrollTop = game.turns[frames[now].place] === 0 && now <= 1 ? 0 : told.scrollHeight;
}

const low = game.isChance ? 0 : Math.min(0, ...values.flat());
const high = game.isChance ? 1 : Math.max(low + 1, ...values.flat());
const x = (place) => PLOT.left + ((PLOT.right - PLOT.left) * place) / (values.length - 1);
const y = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low);
const shown = (value) => (game.isChance ? `${Math.round(100 * value)}%` : `${Math.round(value)}`);
const look = (seat) => ({ stroke: COLOURS[seat], "stroke-dasharray": DASHES[seat % DASHES.length], "stroke-width": 1.8, fill: "none" });
const frameAt = (place) => frames.findIndex((frame) => frame.place >= place);

function drawChart() {
  const chart = byId("chart");
  for (const value of [low, (low + high) / 2, high]) {
    addShape(chart, "line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value), stroke: "var(--rule)" });
    addShape(chart, "text", { x: PLOT.left - 4, y: y(value) + 4, "text-anchor": "end" }, shown(value));
  }
  addShape(chart, "text", { x: PLOT.left, y: 164 }, "Start");
  addShape(chart, "text", { x: PLOT.right, y: 164, "text-anchor": "end" }, `Turn ${game.turns.at(-1)}`);
  addShape(chart, "line", { id: "cursor", y1: PLOT.top, y2: PLOT.bottom, stroke: "var(--ink)" });
  names.forEach((_, seat) => {
    addShape(chart, "polyline", { ...look(seat), points: values.map((row, place) => `${x(place)},${y(row[seat])}`).join(" ") });
    const entry = add(byId("legend"), "li", "");
    addShape(addShape(entry, "svg", { viewBox: "0 0 24 10" }), "line", { ...look(seat), x2: 24, y1: 5, y2: 5 });
    add(entry, "span", "");
  });
  chart.addEventListener("click", (event) => {
    const across = new DOMPoint(event.clientX, 0).matrixTransform(chart.getScreenCTM().inverse()).x;
    const place = Math.round(((across - PLOT.left) / (PLOT.right - PLOT.left)) * (values.length - 1));
    go(frameAt(Math.max(0, Math.min(values.length - 1, place))));
  });
  game.turningPoints.forEach(({ place, seat, text }, index) => {
    const mark = addShape(chart, "g", { class: "turning-point", transform: `translate(${x(place)} ${y(values[place][seat])})` });
    addShape(mark, "circle", { r: 7.5, fill: "var(--paper)", stroke: COLOURS[seat], "stroke-width": 1.5 });
    addShape(mark, "text", { y: 4, "text-anchor": "middle", fill: "var(--ink)" }, index + 1);
    for (const node of [mark, add(add(byId("turning-points"), "li", ""), "button", "", text)]) {
      node.addEventListener("click", (event) => { event.stopPropagation(); go(frameAt(place)); });
    }
  });
}

function go(frame) {
  now = Math.max(0, Math.min(last, frame));
  const { place } = frames[now];
  byId("slider").value = now;
  const { turn, mover } = frames[now];
  byId("when").textContent = `${turn ? `Turn ${turn}` : "Setup"}${mover === null ? "" : `, seat ${mover + 1}`}`;
  byId("result").hidden = now !== last;
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, x(place));
  byId("legend").querySelectorAll("span").forEach((entry, seat) => {
    entry.textContent = `${names[seat]}: ${shown(values[place][seat])}`;
  });
  drawTable();
  drawTold();
  if (location.hash !== address() && (location.hash || now)) history.replaceState(null, "", address());
}

const address = () => (now === last ? "#end" : `#turn-${frames[now].turn}`);

function followAddress() {
  const turn = Number(location.hash.replace("#turn-", ""));
  go(location.hash === "#end" ? last : frames.findIndex((frame) => frame.turn >= turn));
}

const MOVES = {
  first: ["Home", () => 0],
  "turn-back": ["PageUp", () => turnStart(now) - 1],
  back: ["ArrowLeft", () => now - 1],
  next: ["ArrowRight", () => now + 1],
  "turn-next": ["PageDown", () => turnEnd(Math.min(last, now + 1))],
  last: ["End", () => last],
};
for (const [id, [key, target]] of Object.entries(MOVES)) {
  byId(id).addEventListener("click", () => go(target()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(target());
  });
}
byId("slider").max = last;
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
drawChart();
followAddress();
addEventListener("hashchange", followAddress);
