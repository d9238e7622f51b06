const names = () => all("#changes tbody tr:not([hidden])").map(row => row.cells[0].textContent);

check("the name is text", names().some(name => name.includes("<img src=x")));
check("the chart has bars", all(".histogram .bar").some(bar => bar.offsetHeight > 50) && one(".saved .bar").offsetWidth > 50);
check("the mask is on the left only", all(".listing .changed").some(row => /and .*31/.test(row.cells[1].textContent) && !/and /.test(row.cells[3].textContent)));

one("#changes th").click();
const ascending = names();
one("#changes th").click();
check("a column sorts", ascending.length === 2 && names()[0] === ascending[1]);
one("#changes input").value = "FLAG";
one("#changes input").dispatchEvent(new Event("input"));
check("the filter filters", names().join() === "flag");
