// Sorting, copying and downloading. The page reads whole without them.
"use strict";

function button(text, action) {
  const made = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  made.addEventListener("click", action);
  return made;
}

function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

function addTools(figure, ...buttons) {
  const tools = Object.assign(document.createElement("div"), { className: "tools" });
  tools.append(...buttons);
  figure.append(tools);
}

// A spreadsheet would run text that starts like a formula.
const asText = (text) => (/^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text);

// A number, and each of its limits, gets a column of its own.
function grid(table, rows = [...table.tBodies[0].rows]) {
  const lines = [[], ...rows.map(() => [])];
  [...table.tHead.rows[0].cells].forEach((heading, column) => {
    const cells = rows.map((row) => row.cells[column].dataset);
    const isNumeric = cells.some((cell) => "value" in cell);
    const parts = isNumeric ? ["value", "low", "high"] : ["text", "detail"];
    for (const part of parts.filter((each) => cells.some((cell) => each in cell))) {
      const suffix = part === parts[0] ? "" : ` ${part}`;
      lines[0].push(asText(heading.dataset.text + suffix));
      cells.forEach((cell, row) => lines[row + 1].push(isNumeric ? (cell[part] ?? "") : asText(cell[part] ?? "")));
    }
  });
  return lines;
}

function delimited(lines, separator) {
  const quoted = (text) => (/["\r\n\t,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return lines.map((line) => line.map(quoted).join(separator) + "\r\n").join("");
}

function sort(table, heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const each of table.tHead.rows[0].cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows];
  const data = (row) => row.cells[heading.cellIndex].dataset;
  const isNumeric = rows.some((row) => "value" in data(row));
  rows.sort((first, second) => {
    const [a, b] = [data(first), data(second)];
    if ("order" in a) return sign * (a.order - b.order);
    if (!isNumeric) return sign * a.text.localeCompare(b.text, undefined, { numeric: true });
    return ("value" in b) - ("value" in a) || sign * (a.value - b.value) || 0;
  });
  table.tBodies[0].append(...rows);
}

for (const figure of document.querySelectorAll("figure.table")) {
  const table = figure.querySelector("table");
  for (const heading of table.tHead.rows[0].cells) {
    const sorter = button("", () => sort(table, heading));
    sorter.append(...heading.childNodes);
    heading.append(sorter);
  }
  const copy = () => {
    getSelection().selectAllChildren(table);
    document.execCommand("copy");
  };
  const save = () => {
    const csv = encodeURIComponent("\ufeff" + delimited(grid(table), ","));
    download(`data:text/csv;charset=utf-8,${csv}`, `${figure.id}.csv`);
  };
  addTools(figure, button("Copy", copy), button("Download CSV", save));
}

for (const figure of document.querySelectorAll("figure.picture")) {
  const save = () => download(figure.querySelector("img").src, `${figure.id}.svg`);
  addTools(figure, button("Download SVG", save));
}

// A selection of several cells is copied as its rows, in columns.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const node = selection.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
  const table = node?.matches?.("table, tbody, tr") ? node.closest("table") : null;
  if (!table) return;
  const rows = [...table.tBodies[0].rows].filter((row) => selection.containsNode(row, true));
  event.clipboardData.setData("text/plain", delimited(grid(table, rows), "\t"));
  event.preventDefault();
});
