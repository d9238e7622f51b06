// Helpers for building the page. Text goes in as text nodes only, never as markup.

const $ = (selector, root = document) => root.querySelector(selector);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const span = (name, text, attributes) => html("span", { class: name, ...attributes }, text);

const largest = (items, measure) => items.reduce((most, item) => Math.max(most, measure(item)), -Infinity);
const least = (items, measure) => -largest(items, item => -measure(item));

function weightText(weight) {
  if (weight >= 1e4) return Math.round(weight / 1e3) + "k";
  if (weight > 0 && weight < 0.01) return weight.toExponential(0);
  return String(weight >= 10 ? Math.round(weight) : Number(weight.toPrecision(2)));
}
