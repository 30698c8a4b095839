// Stacks each table that is too wide for the page: row after row, each cell under its heading.

const tableFrames = [...document.querySelectorAll(".table-wrapper")];

for (const frame of tableFrames) {
  const headings = [...frame.querySelectorAll("th")].map((heading) => heading.textContent);
  frame.querySelectorAll("td").forEach((cell) => (cell.dataset.heading = headings[cell.cellIndex]));
}

/**
 * A table can fit only because its text runs down a column a word or two wide.
 * @param {HTMLTableRowElement} row
 */
function isSqueezed(row) {
  return [...row.cells].every((cell) => cell.offsetWidth < row.offsetHeight);
}

function fitTables() {
  // All are measured before any is stacked, or the page would be laid out once for each.
  tableFrames.forEach((frame) => frame.classList.toggle("stacked", false));
  const tooWide = tableFrames.filter((frame) => frame.scrollWidth > frame.clientWidth || [...frame.querySelectorAll("tr")].some(isSqueezed));
  tooWide.forEach((frame) => frame.classList.add("stacked"));
}

// The page's width changes with the window, and with the table of contents.
const widthGauge = document.createElement("div");
document.querySelector("main")?.append(widthGauge);
new ResizeObserver(fitTables).observe(widthGauge);
document.fonts.addEventListener("loadingdone", fitTables);
// A table in a closed fold has no width yet.
document.addEventListener("toggle", fitTables, { capture: true });
