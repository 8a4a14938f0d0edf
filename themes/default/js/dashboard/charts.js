/* global DashTip, Dom, Plot */
"use strict";

/** Draws figures that others have worked out. Colours are CSS variables, so they follow the theme. */
const DashCharts = (() => {
  const MARGINS = { marginTop: 8, marginRight: 4, marginBottom: 24 };
  const WIDEST_COLUMN = 56;
  const LETTER_REMS = 7 / 16;
  const OTHER = "var(--series-other)";

  /** @param {string[]} labels gives about how many pixels the widest takes */
  function widthOf(labels) {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    // A Chinese or Korean character is as wide as two letters.
    const letters = labels.map((label) => label.replace(/[\u2e80-\ud7ff]/g, "xx").length);
    return Math.max(...letters) * LETTER_REMS * rem;
  }

  /** @param {number} rank */
  const colour = (rank) => `var(--series-${(rank % 12) + 1})`;

  /** @param {object} options those of `Plot.plot` */
  const plot = (options) => Plot.plot({ style: { font: "var(--type-caption)" }, ...options });

  /** @param {{label: string, colour: string}[]} series */
  const legend = (series) =>
    Dom.el(
      "ul",
      { class: "dash-legend" },
      series.map(({ label, colour }) =>
        Dom.el("li", null, DashTip.swatch(colour), Dom.el("span", { class: "truncate" }, label)),
      ),
    );

  /**
   * @typedef {object} OverBuckets
   * @property {string} label
   * @property {number} width
   * @property {number} [height]
   * @property {{tick: string}[]} buckets
   * @property {DashSeries[]} series
   * @property {DashUnit} unit
   * @property {DashSpots["tip"]} tip
   * @property {DashSpots["pick"]} [pick]
   */

  /**
   * Axes, in which bucket `i` reaches from `i` to `i + 1`.
   * @param {OverBuckets} chart
   * @param {number} max
   * @param {(step: number) => unknown[]} marks given the width of a bucket
   */
  function framed({ label, width, height = 220, buckets, unit, tip, pick }, max, marks) {
    const ticks = unit.ticks(max, Math.max(3, Math.min(6, Math.floor(height / 44))));
    // Charts above one another line up, unless their labels are unusually long.
    const marginLeft = 10 + widthOf(["0000", ...ticks.map((y) => unit.tick(y))]);
    const { length: count } = buckets;
    const step = (width - marginLeft - MARGINS.marginRight) / count;
    const tickWidth = widthOf([0, count >> 1, count - 1].map((i) => buckets[i].tick));
    const every = Math.ceil((tickWidth + (count > 8 ? 20 : -6)) / step);
    const labelled = [...buckets.keys()].filter(
      (i) => i % every === 0 && (every === 1 || (count - i - 0.5) * step > tickWidth / 2 - 4),
    );
    const svg = plot({
      ...{ ...MARGINS, marginLeft, width, height },
      x: { domain: [0, count], axis: null },
      y: { domain: [0, ticks.at(-1)], axis: null },
      marks: [
        Plot.ruleY(ticks, { stroke: "var(--rule)" }),
        Plot.text(ticks, {
          ...{ y: Plot.identity, text: unit.tick },
          ...{ frameAnchor: "left", textAnchor: "end", dx: -8 },
        }),
        Plot.text(labelled, {
          x: (/** @type {number} */ i) => i + 0.5,
          text: (/** @type {number} */ i) => buckets[i].tick,
          ...{ frameAnchor: "bottom", lineAnchor: "top", dy: 8 },
        }),
        marks(step),
        Plot.ruleY([0], { stroke: "var(--rule-strong)" }),
      ],
    });
    const { marginTop, marginBottom } = MARGINS;
    /** @type {DashSpots["box"]} */
    const box = (i) => [marginLeft + i * step, marginTop, step, height - marginTop - marginBottom];
    return DashTip.overSpots(svg, label, { count, box, tip, pick });
  }

  /** @param {OverBuckets} chart stacked, the first series lowest */
  function columns(chart) {
    const tops = chart.buckets.map(() => 0);
    const pieces = chart.series.flatMap(({ values, colour }) =>
      values.flatMap((value, i) =>
        value ? { x1: i, x2: i + 1, y1: tops[i], y2: (tops[i] += value), colour } : [],
      ),
    );
    return framed(chart, Math.max(...tops), (step) => {
      const inset = step < 3 ? 0 : Math.max(step * 0.12, (step - WIDEST_COLUMN) / 2);
      return [
        Plot.rect(pieces, {
          ...{ x1: "x1", x2: "x2", y1: "y1", y2: "y2", insetLeft: inset, insetRight: inset },
          fill: { value: "colour", scale: null },
        }),
      ];
    });
  }

  /** @param {OverBuckets} chart straight from point to point, with a gap where none is known */
  function lines(chart) {
    const max = Math.max(...chart.series.map(({ values }) => Math.max(0, ...values.map(Number))));
    const x = (/** @type {unknown} */ _, /** @type {number} */ i) => i + 0.5;
    return framed(chart, max, (step) =>
      chart.series.toReversed().map(({ values, colour }) => {
        /** @type {(value: number | null, i: number) => boolean} */
        const isMarked = (_, i) => step >= 12 || (values[i - 1] ?? values[i + 1] ?? null) === null;
        return [
          Plot.line(values, { x, y: Plot.identity, stroke: colour, strokeWidth: 1.75 }),
          Plot.dot(values, { x, y: Plot.identity, fill: colour, r: 2.5, filter: isMarked }),
        ];
      }),
    );
  }

  /**
   * Tiny columns, for the shape of a trend.
   * @param {number[]} values
   * @param {string} label
   */
  function spark(values, label) {
    const max = Math.max(1, ...values);
    const columns = values.map((value) => Dom.el("i", { style: `--share:${value / max}` }));
    return Dom.el("span", { class: "dash-spark", role: "img", "aria-label": label }, columns);
  }

  return { OTHER, colour, plot, legend, columns, lines, spark };
})();
