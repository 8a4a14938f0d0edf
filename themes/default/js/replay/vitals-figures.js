/* global Dom, Format, Series, StepTable, TimelineRows, Widgets, t, tn */
"use strict";

/** The Vitals tab's figures and rankings. render/session/vitals.py works them out. */
const VitalsFigures = (() => {
  /** @param {SessionTimeline} timeline */
  function tiles({ vitals, calls, failures, took, kinds, recordsResults }) {
    const { wall, active, turns = 0, longest_turn: longest, slowest = [] } = vitals;
    const [slow] = slowest;
    let outcome = recordsResults ? t("None failed") : t("Results are not recorded");
    if (failures.length) outcome = tn("{n} failed", "{n} failed", failures.length);
    const all = [
      active === undefined
        ? Widgets.tile(t("Active time"), Format.UNKNOWN, t("This log has no times"))
        : Widgets.tile(
            t("Active time"),
            Format.duration(active),
            t("{time} on the wall clock", { time: Format.duration(wall) }),
          ),
      Widgets.tile(
        t("Turns"),
        Format.number(turns),
        longest && turns > 1
          ? t("The longest took {time}", { time: Format.duration(longest[1]) })
          : "",
        longest && `#s${longest[0]}`,
      ),
      Widgets.tile(
        t("Tool calls"),
        Format.number(calls.length),
        calls.length ? outcome : "",
        failures.length ? `#s${failures[0]}` : undefined,
      ),
      slow !== undefined &&
        Widgets.tile(
          t("Slowest call"),
          Format.duration(took[slow]),
          `${TimelineRows.toolNames()[kinds[slow]]} · ${t("Step {n}", { n: slow })}`,
          `#s${slow}`,
        ),
    ];
    return Dom.el("div", { class: "tiles" }, all);
  }

  /** @type {(heading: string, names: string[], rows: DomChild, note?: DomChild) => HTMLElement} */
  function ranking(heading, names, rows, note) {
    const { el } = Dom;
    const cells = names.map((name, i) => el("th", { class: i ? "numeric" : null }, name));
    const table = el(
      "table",
      { class: "table dense" },
      el("thead", null, el("tr", null, cells)),
      el("tbody", null, rows),
    );
    return el(
      "section",
      null,
      el("h2", null, heading),
      table,
      note && el("p", { class: "caption" }, note),
    );
  }

  /** @param {SessionTimeline} timeline */
  function categories({ vitals: { categories: all = [] } }) {
    const { el } = Dom;
    const names = TimelineRows.toolNames();
    const isTimed = all.some(([, , , seconds]) => seconds !== null);
    const size = (/** @type {(typeof all)[number]} */ row) => (isTimed ? (row[3] ?? 0) : row[1]);
    const largest = Series.largest(all.map(size)) || 1;
    const rows = all.map((row) => {
      const [kind, calls, failed, seconds] = row;
      const bar = el("i", { "data-kind": kind, style: `width:${(100 * size(row)) / largest}%` });
      return el(
        "tr",
        null,
        el(
          "th",
          { scope: "row", class: "fill" },
          el("div", { class: "share" }, el("span", null, names[kind]), el("span", null, bar)),
        ),
        isTimed && el("td", { class: "numeric" }, Format.duration(seconds)),
        el("td", { class: "numeric" }, Format.number(calls)),
        el(
          "td",
          { class: failed ? "numeric some-failed" : "numeric muted" },
          Format.number(failed),
        ),
      );
    });
    const columns = [t("Tool"), ...(isTimed ? [t("Time")] : []), t("Calls"), t("Failed")];
    const note = isTimed && t("Parallel calls each add their own time.");
    return (
      all.length > 0 &&
      ranking(isTimed ? t("Time by tool") : t("Calls by tool"), columns, rows, note)
    );
  }

  /**
   * @param {SessionTimeline} timeline
   * @param {StepLabelSource} labels
   */
  function slowestCalls({ vitals: { slowest = [] }, took, failed }, labels) {
    const rows = slowest.map((step) =>
      Dom.el(
        "tr",
        null,
        StepTable.stepCell(labels, step, failed.has(step)),
        Dom.el("td", { class: "numeric" }, Format.duration(took[step])),
      ),
    );
    return rows.length > 0 && ranking(t("Slowest calls"), [t("Call"), t("Time")], rows);
  }

  return { tiles, categories, slowestCalls };
})();
