// The page is whole without this script, which sorts and filters its tables.

function sortBy(header) {
  const body = header.closest("table").tBodies[0], sign = header.ariaSort === "ascending" ? -1 : 1;
  const text = row => row.cells[header.cellIndex].textContent, number = row => Number(text(row).replace(/[,%]/g, ""));
  const compare = header.matches(".name") ? (a, b) => text(a).localeCompare(text(b)) : (a, b) => number(a) - number(b);
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  body.prepend(...[...body.querySelectorAll("tr:not(.total)")].sort((a, b) => sign * compare(a, b)));
}

for (const header of document.querySelectorAll(".figures th")) header.onclick = () => sortBy(header);

document.querySelector("#changes input")?.addEventListener("input", ({ target }) => {
  for (const row of document.querySelectorAll("#changes tbody tr")) {
    row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
  }
});

// A listing opens at its first change.
function showFirstChange(details) {
  const row = details.querySelector(".changed");
  if (row) details.querySelector(".scroll").scrollTop = row.offsetTop - 8 * row.offsetHeight;
}

for (const details of document.querySelectorAll("details")) {
  details.ontoggle = () => showFirstChange(details);
  if (details.open) showFirstChange(details);
}
