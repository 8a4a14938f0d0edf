/* global DashAxes, DashCharts, DashEvidence, DashFacets, DashFilterBar, DashPanel, DashSum, DashUnits, Days, t */
"use strict";

/** Panels that show figures over time. */
const DashTimeline = (() => {
  const LEGEND_HEIGHT = 26;
  const SHORTEST = 190;
  const TALLEST = 480;

  /** @type {() => Record<DashAxis["unit"], string>} */
  const unitNames = () => ({ hour: t("Hour"), day: t("Day"), week: t("Week"), month: t("Month") });

  /**
   * The time axis that the reader chose, and the control to choose it with.
   * @param {Dash} dash
   */
  function axis({ scope: { period, days }, state }) {
    const { usual, offered } = DashAxes.units(period, days);
    /** @type {[DashAxis["unit"], string][]} */
    const choices = offered.map((unit) => [unit, unitNames()[unit]]);
    const options = { name: "by", label: t("Interval"), choices, usual };
    const { value, control } = DashPanel.choice(state, options);
    return { ...DashAxes.over(period, days, value), control };
  }

  /**
   * The rows that fall in each bucket.
   * @type {(axis: DashAxis, table: Pick<DashRows, "hour">, rows: number[]) => number[][]}
   */
  function spread({ buckets, indexOf }, { hour }, rows) {
    const parts = buckets.map(() => /** @type {number[]} */ ([]));
    for (const row of rows) parts[indexOf(hour[row]) ?? -1]?.push(row);
    return parts;
  }

  /**
   * A click on a bucket narrows the page to it, unless `list` shows its sessions instead. An hour
   * can only be listed. With no `height` it fills its row; `extra` is told but not drawn.
   * @param {Dash} dash
   * @param {Omit<DashPanelSpec, "chart" | "table"> & {axis: DashAxis, series: DashSeries[],
   *   unit: DashUnit, totals?: (number | null)[], height?: number, asLines?: boolean,
   *   extra?: {label: string, unit: DashUnit, values: (number | null)[]},
   *   list: (bucket: number) => void, alwaysLists?: boolean, action?: string,
   *   isEmpty: (bucket: number) => boolean}} options
   */
  function panel(dash, options) {
    const { axis, series, unit, totals, height, asLines, extra, list, alwaysLists, isEmpty } =
      options;
    const { buckets } = axis;
    if (!buckets.length) return null;
    const isStacked = totals && series.length > 1;
    /** @param {number} i */
    const lists = (i) => alwaysLists || !buckets[i].period || buckets.length === 1;
    /** @param {number} i */
    const pick = (i) => (lists(i) ? list(i) : DashFilterBar.show(dash, buckets[i].period));

    /** @type {DashSpots["tip"]} */
    function tip(i) {
      if (isEmpty(i)) return { title: buckets[i].label, lines: [[t("Nothing"), ""]] };
      /** @type {DashTipContent["lines"]} */
      const lines = series
        .filter(({ values }) => values[i] || !isStacked)
        .map(({ label, values, colour }) => [label, unit.format(values[i]), colour]);
      if (isStacked && lines.length !== 1) lines.push([t("Total"), unit.format(totals[i])]);
      if (extra) lines.push([extra.label, extra.unit.format(extra.values[i])]);
      const action =
        options.action ?? (lists(i) ? t("Click to list its sessions") : t("Click to filter"));
      return { title: buckets[i].label, lines, action };
    }

    const hasLegend = Boolean(totals) || series.length > 1;
    const draw = asLines ? DashCharts.lines : DashCharts.columns;
    return DashPanel.create(dash, {
      ...options,
      fills: !height,
      chart: (width, room) => [
        draw({
          ...{ label: options.title, width, buckets, series, unit, tip, pick },
          height:
            height ?? Math.min(Math.max(room - (hasLegend ? LEGEND_HEIGHT : 0), SHORTEST), TALLEST),
        }),
        hasLegend && DashCharts.legend(series),
      ],
      table: () => ({
        rows: [...buckets.keys()].filter((i) => !isEmpty(i)),
        pick,
        columns: [
          {
            label: unitNames()[axis.unit],
            value: (i) => sortable(buckets[i]),
            cell: (i) => buckets[i].label,
          },
          ...series.map(({ label, values }) => ({
            ...{ label, unit, minor: series.length > 1 },
            value: (/** @type {number} */ i) => values[i],
          })),
          ...(isStacked
            ? [{ label: t("Total"), unit, value: (/** @type {number} */ i) => totals[i] }]
            : []),
          ...(extra
            ? [{ ...extra, minor: true, value: (/** @type {number} */ i) => extra.values[i] }]
            : []),
        ],
      }),
    });
  }

  /** @param {DashBucket} bucket its first day as a spreadsheet reads it, or its hour */
  const sortable = ({ period, tick }) => (period ? Days.iso(period.from) : tick);

  /**
   * The facet that the reader chose to stack by, and its control.
   * @param {Dash} dash
   */
  function stacking(dash) {
    /** @type {[DashFacet, string][]} */
    const choices = [
      ["project", t("By project")],
      ["model", t("By model")],
      ["agent", t("By agent")],
    ];
    const usual = DashFacets.ranked(dash, "project", () => 0).length === 1 ? "model" : "project";
    const label = t("Stack by");
    return DashPanel.choice(dash.state, { name: "stack", label, choices, usual, menu: true });
  }

  /**
   * A measure of the selected slots, stacked by the largest values of a facet.
   * @param {Dash} dash
   * @param {{measure: DashMeasure, facet: DashFacet, controls: DomChild}} options
   */
  function stacked(dash, { measure, facet, controls }) {
    const { archive, scope } = dash;
    const time = axis(dash);
    const groups = DashFacets.ranked(dash, facet, measure.of).filter(({ sums }) =>
      measure.of(sums),
    );
    /** @param {number[]} rows */
    const valuesOf = (rows) =>
      spread(time, archive.slots, rows).map((part) =>
        part.length ? measure.of(DashSum.of(archive, part)) : 0,
      );
    const leading = groups.slice(0, DashFacets.COLOURED);
    const series = leading.map(({ label, colour, sums }) => ({
      ...{ label, colour },
      values: valuesOf(sums.rows),
    }));
    if (groups.length > leading.length) {
      const [named, valueOf] = [new Set(leading.map(({ key }) => key)), scope.valueOf(facet)];
      const values = valuesOf(scope.rows.filter((row) => !named.has(valueOf(row))));
      series.push({ label: t("Other"), colour: DashCharts.OTHER, values });
    }
    const parts = spread(time, archive.slots, scope.rows);
    const { sessions, messages } = DashUnits.measures();
    const countsSessions = measure.label === sessions.label;
    return panel(dash, {
      ...{ id: "timeline", title: measure.label, span: 8, axis: time, series },
      note:
        countsSessions && facet === "model"
          ? t("A session counts under each model that it used.")
          : undefined,
      controls: [controls, time.control],
      unit: measure.unit,
      totals: parts.map((part) => measure.of(DashSum.of(archive, part))),
      isEmpty: (i) => !parts[i].length,
      list: (i) =>
        DashEvidence.ofSlots(
          dash,
          time.buckets[i].label,
          parts[i],
          countsSessions ? messages : measure,
        ),
    });
  }

  return { axis, spread, panel, stacking, stacked };
})();
