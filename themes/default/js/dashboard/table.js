/* global Dom, ListControls, ListOrder, t */
"use strict";

/** A table that sorts by any column and shows long content a part at a time. */
const DashTable = (() => {
  const FIRST_ROWS = 12;
  const MORE_ROWS = 100;

  /** @type {(column: DashColumn<any>, row: unknown) => DomChild} */
  function content({ cell, unit, value }, row) {
    if (cell) return cell(row);
    const shown = value(row);
    return unit && typeof shown !== "string" ? unit.format(shown) : shown;
  }

  /** @type {(columns: DashColumn<any>[], row: unknown, pick?: (row: any) => void) => HTMLElement} */
  function line([first, ...rest], row, pick) {
    const { el } = Dom;
    const name = el(
      pick ? "button" : "div",
      { class: "dash-name", title: first.value(row), onclick: pick && (() => pick(row)) },
      content(first, row),
    );
    const cells = rest.map((column) => {
      const value = column.value(row);
      const classes = [
        column.unit && "numeric",
        column.minor && "minor",
        value === null && !column.screenOnly && "nothing",
      ];
      const attributes = { class: classes.filter(Boolean).join(" "), "data-label": column.label };
      return el("td", attributes, content(column, row));
    });
    return el("tr", null, el("th", { scope: "row" }, name), cells);
  }

  /** @param {DashTableSpec} spec */
  function draw({ rows, columns: all, pick, total, limit = FIRST_ROWS }) {
    const { el } = Dom;
    const columns = all.filter((column) => !column.csvOnly);
    const body = el("tbody");
    const more = el("button", { class: "button quiet small show-more" });
    let shown = ListControls.firstCount(rows, limit);

    function fill() {
      Dom.fill(
        body,
        rows.slice(0, shown).map((row) => line(columns, row, pick)),
      );
      more.hidden = rows.length <= shown;
      more.textContent = t("{n} more", { n: rows.length - shown });
    }
    more.onclick = () => {
      const firstAdded = shown;
      shown += MORE_ROWS;
      fill();
      Dom.all(body.rows[firstAdded], "a, button")[0]?.focus({ preventScroll: true });
    };

    const headings = columns.map((column) => {
      const classes = [column.unit && "numeric", column.minor && "minor"].filter(Boolean);
      const heading = el("th", { scope: "col", class: classes.join(" ") });
      function sort() {
        const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !column.unit;
        for (const other of headings) other.ariaSort = null;
        heading.ariaSort = ascending ? "ascending" : "descending";
        const order = new URLSearchParams({ order: ascending ? "asc" : "desc" });
        rows = ListOrder.sorted(rows, { [column.unit ? "figure" : "name"]: column.value }, order);
        fill();
      }
      const label = el("span", { class: "truncate", title: column.label }, column.label);
      heading.append(column.screenOnly ? label : el("button", { onclick: sort }, label));
      return heading;
    });
    fill();
    const table = el(
      "table",
      { class: "table dense dash-table" },
      el("thead", null, el("tr", null, headings)),
      body,
      total && rows.length > 1 && el("tfoot", null, line(columns, total)),
    );
    return [el("div", { class: "table-scroll" }, table), more];
  }

  return { content, draw };
})();
