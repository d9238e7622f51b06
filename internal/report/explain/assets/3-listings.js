// Turns the story into lines. What can be followed carries data-value, data-block or data-pos.

const story = JSON.parse($("#story").textContent);
const passes = story.Passes ?? [], stages = story.Stages ?? [], source = story.Source ?? [], code = story.Code ?? [];

// Give each stage its lines, and its rows: those lines among the ones that it removed.
stages.reduce((earlier, stage, index) => {
  let next = 0;
  stage.rows = stage.Edits.flatMap(({ Keep, Drop, Add = [] }) => [
    earlier.slice(next, next += Keep).map(line => ({ line, change: "" })),
    earlier.slice(next, next += Drop).map(line => ({ line, change: "removed" })),
    Add.map(line => ({ line, change: index ? "added" : "" })),
  ].flat());
  return stage.rows.filter(row => row.change !== "removed").map(row => row.line);
}, []);

// chunked lets the browser skip the layout of lines that are out of sight.
function chunked(lines) {
  const size = 200;
  return Array.from({ length: Math.ceil(lines.length / size) }, (_, i) => html("div", { class: "chunk" }, lines.slice(i * size, (i + 1) * size)));
}

// tokens splits text by a pattern's named groups, and wraps each match as its group's name says.
function tokens(text, pattern) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const kind = Object.keys(match.groups).find(name => match.groups[name]);
    parts.push(text.slice(end, match.index), span(kind, match[0], followed[kind]?.(match[0])));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

const followed = {
  value: name => ({ "data-value": name }),
  block: name => name.startsWith(".")
    ? { "data-block": story.Labels[name] ?? name }
    : { "data-block": name.slice(1) },
};

const LITERAL = String.raw`(?<literal>"(?:\\.|[^"\\])*"|(?<![\w.@])-?\d[\w.+-]*)`;
const SOURCE = new RegExp(String.raw`(?<comment>;;.*)|${LITERAL}`, "g");
const IR = new RegExp(String.raw`(?<comment> !\S+?(?=,? |$)|: [ifv]\d+\b)|(?<value>\b[vx]\d+\b)|(?<block>\bb\d+\b)|(?<op>(?<=^    |= )[a-z][\w.]*(?= |$))|${LITERAL}`, "g");
const ASSEMBLY = new RegExp(String.raw`(?<op>^[a-z][\w.]*)|(?<block>\.L\d+)|(?<comment>^;.*|\b\w+ ptr\b)|${LITERAL}`, "g");
const DECISION = /(?<value>\bv\d+\b)|(?<block>\bb\d+\b)/g;

function sourceLines() {
  const width = largest(source, line => line.Place.length);
  return source.map(line => html("div", { class: "line", "data-pos": line.Pos },
    span("gutter", line.Place.padStart(width) + " "), tokens(line.Text, SOURCE)));
}

function irLines(stage) {
  return stage.rows.map(({ line, change }) => html("div", { class: "line " + change, "data-pos": line.Pos, "data-in": line.Block },
    span("gutter", { added: "+ ", removed: "− " }[change] ?? "  "),
    tokens(line.Text.replace(/(?<=!weight=)[\d.e+-]+/g, weight => weightText(Number(weight))), IR)
      .map((part, i) => i ? part : part.replace("    ", "  ")),
    line.Callee && span("comment", " ; " + line.Callee)));
}

function codeLines() {
  const cost = line => (line.weight ?? 0) * (line.cycles ?? 0), dearest = largest(code, cost) || 1;
  const digits = code.at(-1)?.offset.toString(16).length;
  let block;
  return code.map(line => {
    if (line.kind === "label") {
      block = story.Labels[line.text.slice(0, -1)];
      return html("div", { class: "line", "data-in": block }, tokens(line.text, ASSEMBLY),
        span("comment", ` ; ${block === undefined ? "" : `b${block}, `}weight ${weightText(line.weight ?? 0)}`));
    }
    const title = line.cycles && `${line.bytes}: ${line.cycles.toFixed(2)} cycles × weight ${weightText(line.weight ?? 0)}`;
    return html("div", { class: "line", "data-pos": line.pos, "data-in": block, title },
      span("bar", "", { style: `--share: ${100 * cost(line) / dearest}%` }),
      span("gutter", line.offset.toString(16).padStart(digits) + " "), span("bytes", (line.bytes ?? "").padEnd(23)),
      tokens(line.text, ASSEMBLY), line.remark && span("comment", " ; " + line.remark));
  });
}

const places = new Map(source.map(line => [String(line.Pos), line.Place]));

function decisionLine([text, { length }]) {
  const [phrase, pos] = text.match(/position (\d+)/) ?? [];
  return html("div", { class: "line", "data-pos": pos }, tokens(places.has(pos) ? text.replace(phrase, places.get(pos)) : text, DECISION),
    length > 1 && span("faint", ` × ${length}`));
}

function passage(pass, index) {
  if (!pass.Metrics && !pass.Decisions) return null;
  return html("div", { class: "passage", "data-pass": index }, html("b", {}, pass.Name), html("div", {},
    (pass.Metrics ?? []).map(({ Name, Help, N }) => span("metric", `${Name} ${N}`, { title: Help })),
    [...Map.groupBy(pass.Decisions ?? [], text => text)].map(decisionLine)));
}
