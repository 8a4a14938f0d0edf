"use strict";

/** A table as CSV, with figures in full and log text that no spreadsheet will run. */
const DashCsv = (() => {
  // Where a spreadsheet may take a cell to begin: some split at semicolons or tabs, quoted or not.
  const FORMULA = /(?<=^|[;\t\r\n])(?=[ "\u00a0\u3000\ufeff]*[=+\-@＝＋－＠])|^(?=[\t\r\n])/g;
  const BYTE_ORDER_MARK = "\ufeff";

  /** @param {string | number | null} value */
  function cell(value) {
    if (value === null) return "";
    if (typeof value === "number") return String(Number(value.toFixed(6)));
    return `"${value.replace(FORMULA, "'").replaceAll('"', '""')}"`;
  }

  /** @type {(label: string, unit?: DashUnit) => string} */
  const heading = (label, unit) => (unit?.csv ? `${label} (${unit.csv})` : label);

  /** @param {DashTableSpec} table */
  function text({ rows, columns: all }) {
    const columns = all.filter((column) => !column.screenOnly);
    const names = columns.map(({ label, unit }) => heading(label, unit));
    const lines = [names, ...rows.map((row) => columns.map((column) => column.value(row)))];
    // Without the mark, Excel does not read the file as UTF-8.
    return BYTE_ORDER_MARK + lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
  }

  return { heading, text };
})();
