// Draws a control-flow graph in layers. Each loop has a band of layers to itself,
// so that its box holds no other block, and its back edges run up that box's left side.

const NODE = { width: 52, height: 32 }, LANE = 4, GAP = 12, ROW = 58, LOOP_MARGIN = 9;

// In a large graph, an edge that crosses many layers is only named at its start: drawn, such edges would hide the rest.
const LARGE_GRAPH = 100, LONG_EDGE = 8;

// rankBlocks puts each block below those that lead forward to it.
function rankBlocks(stage) {
  const nodes = stage.Blocks.map((block, order) => ({ block, order, rank: 0, width: NODE.width, above: [], below: [] }));
  const byID = new Map(nodes.map(node => [node.block.ID, node]));
  const borders = new Set(stage.Loops?.flatMap(loop => [loop.Start, loop.End]));
  const edges = [];
  let floor = 0, deepest = -1;
  for (const from of nodes) {
    if (borders.has(from.order)) floor = deepest + 1;
    from.rank = Math.max(from.rank, floor);
    deepest = Math.max(deepest, from.rank);
    const weights = new Map();
    for (const { To, Weight } of from.block.Succs ?? []) weights.set(To, (weights.get(To) ?? 0) + Weight);
    for (const [id, weight] of weights) {
      const to = byID.get(id), back = to.order <= from.order;
      if (!back) to.rank = Math.max(to.rank, from.rank + 1);
      edges.push({ from, to, weight, back });
    }
  }
  const isLong = ({ from, to }) => nodes.length > LARGE_GRAPH && to.rank - from.rank > LONG_EDGE;
  for (const { from, to } of edges.filter(isLong)) {
    (from.distant ??= []).push(to.block.ID);
    to.reachedFromAfar = true;
  }
  return { nodes, edges: edges.filter(edge => !isLong(edge)), layers: Array.from({ length: deepest + 1 }, () => []) };
}

// addLanes gives long edges a place in each layer that they cross. Edges to one block share theirs.
function addLanes({ nodes, edges, layers }) {
  const link = (upper, lower) => { upper.below.push(lower); lower.above.push(upper); return upper; };
  for (const node of nodes) {
    node.approach = [node]; // by distance above the node
    layers[node.rank].push(node);
  }
  for (const { from, to } of edges.filter(edge => !edge.back)) {
    const distance = to.rank - from.rank - 1;
    while (to.approach.length <= distance) {
      const lane = link({ rank: to.rank - to.approach.length, width: LANE, above: [], below: [] }, to.approach.at(-1));
      to.approach.push(lane);
      layers[lane.rank].push(lane);
    }
    link(from, to.approach[distance]);
  }
}

// placeLayer moves a layer's nodes toward their neighbours on one side, keeping them apart.
function placeLayer(layer, side, reorder) {
  for (const node of layer) {
    let sum = 0, total = 0;
    for (const other of node[side]) {
      const pull = !node.block === !other.block ? 8 : 1; // so that lanes and chains of blocks run straight
      sum += pull * other.x;
      total += pull;
    }
    node.wish = total ? sum / total : node.x ?? 0;
  }
  if (reorder) layer.sort((a, b) => a.wish - b.wish || !a.block - !b.block);
  // Nodes that would overlap are pooled, and a pool sits at the mean of its wishes.
  const pools = [];
  let offset = 0;
  for (const node of layer) {
    node.offset = offset + node.width / 2;
    offset += node.width + GAP;
    const pool = { sum: node.wish - node.offset, count: 1 };
    while (pools.length && pools.at(-1).sum / pools.at(-1).count > pool.sum / pool.count) {
      const { sum, count } = pools.pop();
      pool.sum += sum;
      pool.count += count;
    }
    pools.push(pool);
  }
  let next = 0;
  for (const { sum, count } of pools) {
    for (const node of layer.slice(next, next += count)) node.x = sum / count + node.offset;
  }
}

function placeNodes({ layers }) {
  for (let sweep = 0; sweep < 4; sweep++) {
    for (const layer of layers) placeLayer(layer, "above", sweep < 2);
    for (const layer of layers.toReversed()) placeLayer(layer, "below", sweep < 1);
  }
  for (const layer of layers) placeLayer(layer, "above", false);
}

// placeLoops gives each layer its y, with room for the borders of loops, and returns their boxes.
function placeLoops(stage, { nodes, layers }) {
  const opening = layers.map(() => 0), closing = layers.map(() => 0), boxes = [];
  for (const loop of (stage.Loops ?? []).toSorted((a, b) => b.Depth - a.Depth)) {
    const members = nodes.slice(loop.Start, loop.End), first = members[0].rank, last = largest(members, node => node.rank);
    const box = {
      loop, first, last, over: ++opening[first], under: ++closing[last],
      left: least(members, node => node.box?.left ?? node.x - NODE.width / 2) - 2 * LOOP_MARGIN,
      right: largest(members, node => node.box?.right ?? node.x + NODE.width / 2) + LOOP_MARGIN,
    };
    for (const node of members) node.box = box;
    members[0].heads = box;
    boxes.unshift(box);
  }
  let y = -ROW;
  const tops = layers.map((_, rank) => y += ROW + 2 * LOOP_MARGIN * (opening[rank] + (closing[rank - 1] ?? 0)));
  for (const node of layers.flat()) node.y = tops[node.rank];
  for (const box of boxes) {
    box.top = tops[box.first] - 2 * LOOP_MARGIN * box.over - 4;
    box.bottom = tops[box.last] + NODE.height + 2 * LOOP_MARGIN * box.under;
  }
  return boxes;
}

function forwardPath({ from, to }) {
  let x = from.x, y = from.y + NODE.height, path = `M${x} ${y}`;
  for (let distance = to.rank - from.rank - 1; distance >= 0; distance--) {
    const next = to.approach[distance], top = distance ? next.y : next.y - 5, middle = (y + top) / 2;
    path += `C${x} ${middle} ${next.x} ${middle} ${next.x} ${top}`;
    x = next.x;
    path += `V${y = distance ? next.y + NODE.height : next.y}`;
  }
  return path;
}

function backPath({ from, to }) {
  const side = (to.heads?.left ?? Math.min(from.x, to.x) - NODE.width) + LOOP_MARGIN, inset = NODE.width / 3;
  return `M${from.x - inset} ${from.y + NODE.height}v3q0 6 -6 6H${side + 6}q-6 0 -6 -6` +
    `V${to.y - 8}q0 -6 6 -6H${to.x - inset - 6}q6 0 6 6V${to.y}`;
}

// drawGraph returns a stage's graph as an SVG element.
function drawGraph(stage) {
  const graph = rankBlocks(stage);
  addLanes(graph);
  placeNodes(graph);
  const boxes = placeLoops(stage, graph), all = graph.layers.flat();
  const hottest = Math.max(8, largest(stage.Blocks, block => block.Weight));
  const heat = weight => Math.log1p(weight) / Math.log1p(hottest);

  const drawLoop = ({ loop, left, right, top, bottom }) => svg("g", { class: loop.Irreducible ? "loop irreducible" : "loop" },
    svg("rect", { x: left, y: top, width: right - left, height: bottom - top, rx: 8 }),
    svg("text", { x: right - 5, y: top + 11 }, loop.Irreducible ? "irreducible" : "loop"));
  const drawEdge = edge => svg("path", {
    class: edge.back ? "edge back" : "edge", d: edge.back ? backPath(edge) : forwardPath(edge),
    "stroke-width": 0.8 + 1.7 * heat(edge.weight), "data-from": edge.from.block.ID, "data-to": edge.to.block.ID,
  }, svg("title", {}, `b${edge.from.block.ID} → b${edge.to.block.ID}, weight ${weightText(edge.weight)}`));
  const drawDistant = ([first, ...others]) => svg("text", { class: "distant", x: 5, y: NODE.height + 10, "data-block": first },
    svg("title", {}, [first, ...others].map(id => "b" + id).join(" ")), `↓b${first}${others.length ? "…" : ""}`);
  const drawNode = ({ block, x, y, distant, reachedFromAfar }) => svg("g", {
    class: block.Cold ? "node cold" : "node", "data-block": block.ID,
    transform: `translate(${x} ${y})`, style: `--heat: ${60 * heat(block.Weight)}%`,
  },
    svg("title", {}, `${block.Size} instructions, weight ${block.Weight}${block.Cold ? ", cold" : ""}`),
    svg("rect", { x: -NODE.width / 2, width: NODE.width, height: NODE.height, rx: 5 }),
    svg("text", { class: "name", y: 14 }, "b" + block.ID),
    svg("text", { y: 26 }, "×" + weightText(block.Weight)),
    distant && drawDistant(distant),
    reachedFromAfar && svg("path", { class: "edge", d: "M16 -16V0", "stroke-dasharray": "2 2" }));

  const left = least(all, node => node.box?.left ?? node.x - node.width / 2) - GAP;
  const right = largest(all, node => node.box?.right ?? node.x + node.width / 2) + GAP;
  const bottom = largest(all, node => node.box?.bottom ?? node.y + NODE.height) + GAP;
  const arrow = svg("marker", { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, orient: "auto" },
    svg("path", { d: "M0 0.5L8 4L0 7.5Z" }));
  return svg("svg", { viewBox: `${left} ${-GAP} ${right - left} ${bottom + GAP}`, role: "img", "aria-label": "Control-flow graph" },
    arrow, boxes.map(drawLoop), graph.edges.map(drawEdge), graph.nodes.map(drawNode));
}
