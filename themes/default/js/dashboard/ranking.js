/* global DashPanel, DashTable, DashTip, Dom, t */
"use strict";

/** A panel of names with their figures, each over a bar. */
const DashRanking = (() => {
  /** @type {(column: DashColumn<any>, row: unknown) => string} */
  const textOf = (column, row) => Dom.el("span", null, DashTable.content(column, row)).textContent;

  /**
   * The first column names a row, and the second is its bar. The tooltip has all but the first.
   * @template Row
   * @param {Dash} dash
   * @param {Pick<DashPanelSpec, "id" | "title" | "note" | "span"> & {
   *   rows: Row[], columns: DashColumn<Row>[], limit?: number, pick: (row: Row) => void,
   *   action?: string, aside: (row: Row) => string | false, colour?: (row: Row) => string | false,
   * }} spec `action` says what `pick` does, and `aside` is a few words beside the figure
   */
  function panel(dash, spec) {
    const { el } = Dom;
    const { id, rows, columns, limit = rows.length, pick, aside, colour } = spec;
    const { action = t("Click to list its sessions") } = spec;
    const [name, figure] = columns;
    const shown = rows.slice(0, limit);
    const largest = Math.max(...shown.map((row) => Number(figure.value(row)))) || 1;

    /** @param {Row} row */
    function bar(row) {
      const share = Number(figure.value(row)) / largest;
      const style = `--colour:${colour?.(row) || "var(--series-plain)"};--share:${share}`;
      const button = el(
        "button",
        { onclick: () => pick(row), style },
        el("span", { class: "truncate" }, DashTable.content(name, row)),
        el("span", { class: "numeric" }, textOf(figure, row)),
        el("span", { class: "caption numeric" }, aside(row)),
        share > 0 && el("i", { class: "dash-bar" }),
      );
      DashTip.attach(button, () => ({
        title: String(name.value(row)),
        lines: columns.slice(1).map((column) => [column.label, textOf(column, row)]),
        action,
      }));
      return el("li", null, button);
    }

    const n = rows.length - shown.length;
    const onclick = () => dash.state.change((params) => params.append("table", id));
    return DashPanel.create(dash, {
      ...spec,
      chart: () => [
        el("ul", { class: "dash-bars" }, shown.map(bar)),
        n > 0 && el("button", { class: "link-button dash-rest", onclick }, t("{n} more", { n })),
      ],
      table: () => ({ rows, columns, pick }),
    });
  }

  return { panel };
})();
