// The page is whole without this. It adds the switch, sorting and filters, and opens what is linked.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const FILTERED_ROWS = 15;

function showSize(players) {
  if (!all("#switch button").some((button) => button.value === players)) return;
  for (const node of all("[data-players]")) node.hidden = node.dataset.players !== players;
  for (const node of all("[data-column]")) node.classList.toggle("chosen", node.dataset.column === players);
  for (const button of all("#switch button")) button.setAttribute("aria-pressed", button.value === players);
}

function followAddress() {
  const name = decodeURIComponent(location.hash.slice(1));
  showSize(name.replace(/^players-/, ""));
  const place = document.getElementById(name);
  if (place?.matches("details")) {
    place.open = true;
    place.scrollIntoView();
  }
}

function addFilter(table) {
  const input = document.createElement("input");
  Object.assign(input, { type: "search", placeholder: "Filter", ariaLabel: `Filter: ${table.parentNode.ariaLabel}` });
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of table.tBodies[0].rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
  table.parentNode.before(input);
}

// A cell sorts by its first figure. Those without one come before the lowest.
const figureIn = (text) => Number(text.replaceAll(",", "").match(/-?\d+(\.\d+)?/)?.[0] ?? -Number.MAX_VALUE);
Tablesort.extend("figures", () => false, (a, b) => Math.sign(figureIn(b) - figureIn(a)));
for (const table of all("table")) {
  new Tablesort(table);
  if (table.tBodies[0].rows.length > FILTERED_ROWS && !table.closest("#answer")) addFilter(table);
}

for (const node of all("#switch")) node.hidden = false;
for (const button of all("#switch button")) {
  button.addEventListener("click", () => {
    showSize(button.value);
    history.replaceState(null, "", `#players-${button.value}`);
  });
}
// A link to where the address already points changes nothing, and so fires no event.
for (const link of all("main a[href^='#']")) link.addEventListener("click", () => setTimeout(followAddress));
addEventListener("hashchange", followAddress);
followAddress();

let folded = [];
addEventListener("beforeprint", () => (folded = all("details:not([open])")).forEach((node) => (node.open = true)));
addEventListener("afterprint", () => folded.forEach((node) => (node.open = false)));
