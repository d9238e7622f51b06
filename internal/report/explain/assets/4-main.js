// Fills the panes, and answers clicks and keys.

const view = { pass: 0, zoom: 1, chosen: {} };

function changeCounts(pass) {
  if (!pass.Changed || pass.Stage === 0) return [];
  const count = change => stages[pass.Stage].rows.filter(row => row.change === change).length;
  return [["better", "+", count("added")], ["worse", "−", count("removed")]]
    .map(([tone, sign, n]) => n > 0 && html("small", { class: tone }, sign + n));
}

function passButton(pass, index) {
  const title = `${pass.Microseconds} µs` + (pass.Run ? `; run ${pass.Run} for bisect.pass-runs` : "");
  const button = html("button", { class: pass.Changed || pass.Metrics || pass.Decisions ? "pass" : "pass idle", title },
    html("span", {}, pass.Name), changeCounts(pass));
  button.onclick = event => showPass(index, event.shiftKey);
  return button;
}

function irPane(index) {
  const pass = passes[index], stage = stages[pass.Stage];
  const rows = pass.Changed ? stage.rows : stage.rows.filter(row => row.change !== "removed").map(({ line }) => ({ line, change: "" }));
  return html("section", { class: "pane ir", "data-pass": index },
    html("h2", {}, "IR after " + pass.Name, !pass.Changed && span("faint", "unchanged")),
    html("div", { class: "scroll listing", tabindex: 0 }, chunked(irLines({ rows }))));
}

// showPass shows the IR, graph and decisions of a pass, in place of the others' IR or beside it.
function showPass(index, beside) {
  const all = selector => [...document.querySelectorAll(selector)];
  const scrolled = $(".ir .scroll")?.scrollTop ?? 0, pane = irPane(view.pass = index);
  for (const other of all(".ir")) {
    if (!beside || Number(other.dataset.pass) === index) other.remove();
  }
  (all(".ir").find(other => other.dataset.pass > index) ?? $("#graph")).before(pane);
  $(".scroll", pane).scrollTop = scrolled;
  all(".pass").forEach((button, i) => button.setAttribute("aria-pressed", Boolean($(`.ir[data-pass="${i}"]`))));
  for (const passage of all(".passage")) {
    if (passage.classList.toggle("current", Number(passage.dataset.pass) === index)) passage.scrollIntoView({ block: "nearest" });
  }
  const stage = stages[passes[index].Stage];
  stage.drawing ??= drawGraph(stage);
  $("#graph .scroll").replaceChildren(stage.drawing);
  zoomBy(1);
  if (Object.keys(view.chosen).length > 0) reveal();
  else bringIntoView($(".scroll", pane), ".added, .removed");
}

// zoomBy scales the graph from the size that fits its pane, unless that would be too small to read.
function zoomBy(factor) {
  const pane = $("#graph .scroll"), drawing = $("svg", pane);
  if (!drawing) return;
  view.zoom = Math.min(Math.max(view.zoom * factor, 0.05), 4);
  const { width } = drawing.viewBox.baseVal, fit = Math.min(Math.max(pane.clientWidth / width, 0.7), 1);
  drawing.style.width = Math.floor(width * fit * view.zoom) + "px";
  if (pane.scrollTop === 0) bringIntoView(pane, '.node[data-block="0"]');
}

// bringIntoView scrolls a pane to the first match of a selector, unless one is in sight.
function bringIntoView(pane, selector) {
  const frame = pane.getBoundingClientRect();
  const boxes = [...pane.querySelectorAll(selector)].slice(0, 50).map(node => node.getBoundingClientRect()).filter(box => box.height > 0);
  const sideways = !pane.matches(".listing"), isHidden = box =>
    box.top < frame.top || box.bottom > frame.bottom || sideways && (box.left < frame.left || box.right > frame.right);
  if (boxes.length === 0 || !boxes.every(isHidden)) return;
  pane.scrollBy(sideways ? (boxes[0].left + boxes[0].right - frame.left - frame.right) / 2 : 0, boxes[0].top - frame.top - frame.height / 3);
}

// selectors returns what stands for a choice, by how it is highlighted.
function selectors({ value, pos, uses = [], block }) {
  const by = (name, key) => key === undefined ? ".nothing" : `[data-${name}="${CSS.escape(key)}"]`;
  return {
    lines: `.line${by("pos", pos)}, .line${by("in", block)}`,
    users: [undefined, ...uses].map(use => by("pos", use)).join(),
    names: `${by("value", value)}, span${by("block", block)}`,
    node: `.node${by("block", block)}`,
    edges: `${by("from", block)}, ${by("to", block)}`,
  };
}

function choose(choice, origin) {
  const { lines, users, names, node, edges } = selectors(view.chosen = choice);
  $("#chosen").textContent = `
    :is(${users}).line { background: color-mix(in srgb, var(--chosen) 45%, var(--paper)); }
    :is(${lines}).line { background: var(--chosen); }
    :is(${names}) { background: var(--mark); color: var(--ink); }
    :is(${edges}).edge { stroke: var(--hot); opacity: 1; }
    ${node} rect { fill: var(--mark); stroke: var(--ink); stroke-width: 2; }`;
  reveal(origin);
}

function reveal(except) {
  const { lines, users, names, node } = selectors(view.chosen);
  const home = $(`.ir :is(${lines}, ${users}):not(.removed)`)?.dataset.in;
  for (const pane of document.querySelectorAll("main section .scroll")) {
    if (pane !== except) bringIntoView(pane, $(lines, pane) ? lines : `${users}, ${names}, ${node}, ${selectors({ block: home }).node}`);
  }
}

// follow returns the choice of a value, with the positions that define and use it in the latest stage that has it.
function follow(value) {
  const mention = new RegExp(`\\b${value}\\b`), definition = new RegExp(`\\b${value}: `);
  for (const stage of stages.toReversed()) {
    const lines = stage.rows.map(row => row.line).filter(line => mention.test(line.Text));
    if (lines.length > 0) {
      return { value, pos: lines.find(line => definition.test(line.Text))?.Pos, uses: lines.map(line => line.Pos) };
    }
  }
  return { value };
}

function onClick({ target }) {
  if (!target.closest("section .scroll") || !getSelection().isCollapsed) return;
  const { value, block, pos, in: within } = target.closest("[data-value], [data-block], .line")?.dataset ?? {};
  let choice = {};
  if (value) choice = follow(value);
  else if (pos) choice = { pos };
  else if (block ?? within) choice = { block: block ?? within };
  choose(JSON.stringify(choice) === JSON.stringify(view.chosen) ? {} : choice, block && target.closest(".listing") ? null : target.closest(".scroll"));
}

function onKey(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Escape") choose({});
  if (step && passes[view.pass + step]) {
    event.preventDefault();
    showPass(view.pass + step, false);
  }
}

function applySwitches() {
  const off = [...document.querySelectorAll("#switches input:not(:checked)")];
  $("#shown").textContent = off.map(input => `${input.dataset.shows} { display: none !important; }`).join("\n");
  zoomBy(1);
}

applySwitches();
$("#passes").append(...passes.map(passButton));
$("#source .scroll")?.append(...chunked(sourceLines()));
$("#code .scroll").append(...chunked(codeLines()));
fill($("#decisions .scroll"), {}, passes.map(passage));
if (passes.length > 0) showPass(passes.length - 1, false);

$("#switches").onchange = applySwitches;
$("#smaller").onclick = () => zoomBy(1 / 1.4);
$("#larger").onclick = () => zoomBy(1.4);
$("main").onclick = onClick;
document.onkeydown = onKey;
window.onresize = () => zoomBy(1);
