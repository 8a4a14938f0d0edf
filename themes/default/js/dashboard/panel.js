/* global DashCsv, DashTable, Dom, Transfer, Widgets, t */
"use strict";

/** A chart under its title, with its table view and its CSV file. */
const DashPanel = (() => {
  /** @type {WeakMap<Element, DashPanelSpec["chart"]>} */
  const undrawn = new WeakMap();

  /** @param {number} span */
  const sized = (span) => ({ "data-span": span, style: `--span:${span}` });

  /** @type {(dash: Dash, spec: DashPanelSpec) => HTMLElement} */
  function create(
    { state },
    { id, title, note, span = 12, controls, chart, fills, table, footer },
  ) {
    const { el } = Dom;
    const asTable = !chart || state.params.has("table", id);
    const body = el(
      "div",
      { class: `dash-body ${fills && !asTable ? "fills" : ""}` },
      asTable && DashTable.draw(table()),
    );
    if (!asTable) undrawn.set(body, chart);

    /** @param {URLSearchParams} params */
    const flip = (params) => (asTable ? params.delete("table", id) : params.append("table", id));
    const toggle = Widgets.iconButton("table", t("Show as a table"), () =>
      state.change(flip, { push: false }),
    );
    toggle.ariaPressed = String(asTable);
    const save = Widgets.iconButton("download", t("Download as CSV"), () =>
      Transfer.download(`${id}.csv`, DashCsv.text(table()), "text/csv"),
    );
    return el(
      "section",
      { class: "panel dash-panel", "data-panel": id, ...sized(span), "aria-label": title },
      el(
        "header",
        null,
        el("div", { class: "dash-title" }, el("h2", null, title), note && el("p", null, note)),
        controls && el("div", { class: "dash-controls no-print" }, controls),
        el("div", { class: "dash-tools" }, chart && toggle, save),
      ),
      body,
      footer && el("footer", null, footer),
    );
  }

  /**
   * Charts need their width, so they are drawn once their panels are in the page.
   * @param {HTMLElement} root
   */
  function drawCharts(root) {
    const bodies = Dom.all(root, ".dash-body").filter((body) => undrawn.has(body));
    // One that fills its row waits until the others have given the row its height.
    for (const fills of [false, true]) {
      const round = bodies.filter((body) => body.classList.contains("fills") === fills);
      const sizes = round.map((body) => [Math.max(body.clientWidth, 160), body.clientHeight]);
      for (const [i, body] of round.entries()) {
        Dom.fill(body, undrawn.get(body)?.(sizes[i][0], sizes[i][1]));
        undrawn.delete(body);
      }
    }
  }

  /** @type {(...panels: DomChild[]) => HTMLElement} */
  const grid = (...panels) => Dom.el("div", { class: "dash-grid" }, panels);

  /** @type {(span: number, ...panels: DomChild[]) => HTMLElement} one above the other */
  const column = (span, ...panels) =>
    Dom.el("div", { class: "dash-column", ...sized(span) }, panels);

  /** @type {(answer: string, ...more: DomChild[]) => HTMLElement} the sentence that opens a view */
  const lead = (answer, ...more) =>
    Dom.el(
      "p",
      { class: "dash-lead" },
      Dom.el("strong", null, answer),
      more.map((part) => part && [" ", part]),
    );

  /**
   * The reader's choice among a few values of a parameter, and the control that changes it.
   * @template {string} Value
   * @param {ListState} state
   * @param {{name: string, label: string, choices: [Value, string][], usual?: Value, menu?: boolean}} options
   */
  function choice(state, { name, label, choices, usual = choices[0][0], menu }) {
    const { el } = Dom;
    const value = choices.find(([each]) => each === state.get(name))?.[0] ?? usual;
    /** @param {string} chosen */
    const choose = (chosen) => state.set({ [name]: chosen }, { push: false });
    if (choices.length < 2) return { value, control: null };
    if (menu) {
      const options = choices.map(([each, text]) =>
        el("option", { value: each, selected: each === value }, text),
      );
      const select = el("select", { class: "field", "aria-label": label }, options);
      select.onchange = () => choose(select.value);
      const control = el("span", { class: "dash-select" }, select, Dom.icon("chevron-down"));
      return { value, control };
    }
    return { value, control: Widgets.segmented(label, choices, () => value, choose).element };
  }

  return { create, drawCharts, grid, column, lead, choice };
})();
