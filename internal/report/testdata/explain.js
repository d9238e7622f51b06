const pass = name => all(".pass").find(button => button.firstChild.textContent === name);
const lit = selector => all(selector).filter(node => getComputedStyle(node).backgroundColor !== "rgba(0, 0, 0, 0)");
const text = nodes => nodes.map(node => node.textContent).join("\n");

check("the name is text", one("h1").textContent.includes("<img src=x"));
check("the graph has its loop", all("#graph .loop").length === 1 && all("#graph .edge.back").length === 1);
check("a decision is told", text(all("#decisions .line")).includes("removed the mask"));

for (const button of all(".pass")) {
  button.click();
  check("the loop is hot after " + button.textContent, text(all("#graph .node")).includes("×8"));
}

pass("translate").click();
const name = all(".ir .line").find(line => line.textContent.includes("= shl")).querySelector(".value").textContent;
pass("estimate-weights").dispatchEvent(new MouseEvent("click", { shiftKey: true }));
check("passes stand side by side", all(".ir").length === 2);
one(`.ir [data-value="${name}"]`).click();
check("a value keeps its name", text(lit('.ir:not([data-pass="0"]) .line')).includes(`${name}: i32 = shl`));
check("a value leads to its source", text(lit("#source .line")).includes("i32.shl"));
check("a value leads to its code", text(lit("#code .line")).includes("shl"));

document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
check("Escape clears", lit("#source .line, #code .line").length === 0);
all("#source .line").find(line => line.textContent.includes("call")).click();
check("a line leads to the code that it inlined", text(lit("#code .line")).includes("sar"));
all("#graph .node").find(node => node.textContent.includes("×8")).dispatchEvent(new MouseEvent("click", { bubbles: true }));
check("a block leads to its code", text(lit("#code .line")).includes("weight 8"));
