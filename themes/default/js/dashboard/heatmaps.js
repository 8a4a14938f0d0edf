/* global DashCharts, DashTip, Days, Dom, Format, Plot, t */
"use strict";

/** Grids of cells, each shaded by the rank of its value. */
const DashHeatmaps = (() => {
  const SHADES = 4;
  const LEFT = 34;
  const TOP = 20;
  const CORNER = 3;
  const WEEKS_IN_YEAR = 53;
  const SMALLEST_CELL = 17;
  const MOST_STRIPS = 4;

  /**
   * Shades are quartiles, so that one huge day does not wash out the rest.
   * @param {number[]} values
   */
  function shading(values) {
    const sorted = values.filter((value) => value > 0).sort((a, b) => a - b);
    const cuts = [1, 2, 3].map((n) => sorted[Math.floor((sorted.length * n) / SHADES)]);
    /** @param {number} value */
    return (value) => (value > 0 ? 1 + cuts.filter((cut) => value >= cut).length : 0);
  }

  const key = () =>
    Dom.el(
      "div",
      { class: "dash-key caption" },
      t("Least"),
      [0, 1, 2, 3, 4].map((shade) => DashTip.swatch(`var(--heat-${shade})`)),
      t("Most"),
    );

  /**
   * One path for all cells of a shade, which is far quicker to draw than an element for each.
   * @type {(boxes: number[][], colour: string) => SVGElement}
   */
  function tiles(boxes, colour) {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    // The stroke rounds the corners, and takes back all of the inset but the gap.
    const inset = CORNER + 1.25;
    const outlines = boxes.map(([x, y, width, height]) => {
      const [across, down] = [width, height].map((side) =>
        Math.max(side - 2 * inset, 1).toFixed(1),
      );
      return `M${(x + inset).toFixed(1)} ${(y + inset).toFixed(1)}h${across}v${down}h-${across}z`;
    });
    path.setAttribute("d", outlines.join(""));
    path.style.cssText = `fill:${colour};stroke:${colour};stroke-width:${2 * CORNER};stroke-linejoin:round`;
    return path;
  }

  /**
   * Seven rows, Monday first. Cells run down each column in turn.
   * @param {{label: string, width: number, columns: number, tallest: number,
   *   cells: {shade: number, faint?: boolean}[], headings: [column: number, text: string][],
   *   tip: DashSpots["tip"], pick: DashSpots["pick"]}} grid
   */
  function grid({ label, width, columns, tallest, cells, headings, tip, pick }) {
    const step = (width - LEFT) / columns;
    const rise = Math.min(Math.max(step, SMALLEST_CELL), tallest);
    /** @type {DashSpots["box"]} */
    const box = (i) => [LEFT + Math.floor(i / 7) * step, TOP + (i % 7) * rise, step, rise];
    const byColour = Map.groupBy(cells.keys(), (i) => {
      const { shade, faint } = cells[i];
      return faint && shade ? `var(--heat-faint-${shade})` : `var(--heat-${shade})`;
    });
    const svg = DashCharts.plot({
      ...{ width, height: TOP + 7 * rise, margin: 0, marginLeft: LEFT, marginTop: TOP },
      x: { domain: [0, columns], axis: null },
      y: { domain: [7, 0], axis: null },
      marks: [
        [...byColour].map(
          ([colour, members]) =>
            () =>
              tiles(members.map(box), colour),
        ),
        Plot.text(Days.weekdays(), {
          y: (/** @type {string} */ _, /** @type {number} */ row) => row + 0.5,
          ...{ text: Plot.identity, frameAnchor: "left", dx: -LEFT },
        }),
        Plot.text(headings, {
          ...{ x: "0", text: "1", frameAnchor: "top", textAnchor: "start" },
          ...{ dx: 1, dy: 2 - TOP },
        }),
      ],
    });
    return DashTip.overSpots(svg, label, { count: cells.length, box, tip, pick }, 7);
  }

  /**
   * Whole strips of weeks that end with `last` and reach back to `first`, or as far as a few can.
   * @param {{label: string, width: number, first: number, last: number, values: Map<number, number>,
   *   isFaint: (day: number) => boolean, tip: (day: number) => DashTipContent,
   *   pick: (day: number) => void}} chart
   */
  function calendar({ label, width, first, last, values, isFaint, tip, pick }) {
    const columns = Math.max(
      1,
      Math.min(WEEKS_IN_YEAR, Math.floor((width - LEFT) / SMALLEST_CELL)),
    );
    const end = Days.weekStart(last) + 7;
    const count = Math.min(Math.max(1, Math.ceil((end - first) / 7 / columns)), MOST_STRIPS);
    const shadeOf = shading([...values.values()]);
    const strips = Array.from({ length: count }, (_, strip) => {
      const start = end - (count - strip) * columns * 7;
      const cells = Array.from({ length: Math.min(columns * 7, last + 1 - start) }, (_, i) => ({
        shade: shadeOf(values.get(start + i) ?? 0),
        faint: isFaint(start + i),
      }));
      return grid({
        ...{ label, width, columns, cells, tallest: 22, headings: monthHeadings(start, columns) },
        tip: (i) => tip(start + i),
        pick: (i) => pick(start + i),
      });
    });
    const start = end - count * columns * 7;
    const cut = t("Days before {date} are in the table.", { date: Days.label(start) });
    return [strips, first < start && Dom.el("p", { class: "caption" }, cut), key()];
  }

  /** @type {(start: number, columns: number) => [number, string][]} */
  function monthHeadings(start, columns) {
    /** @type {[number, string][]} */
    const headings = [];
    for (let column = 0; column < columns - 1; column++) {
      const monday = start + column * 7;
      if (monday - Days.monthStart(monday) >= 7) continue;
      const opensYear = Days.iso(monday).slice(5, 7) === "01" && column < columns - 3;
      const parts = opensYear || !headings.length ? "yearAndMonth" : "month";
      headings.push([column, Format.dayLabel(Days.iso(monday), parts)]);
    }
    return headings;
  }

  /**
   * @param {{label: string, width: number, values: number[], tip: DashSpots["tip"],
   *   pick: DashSpots["pick"]}} chart a value's index is its hour times 7, plus its weekday
   */
  function week({ values, ...chart }) {
    const shadeOf = shading(values);
    const hours = chart.width < 600 ? [0, 6, 12, 18] : [0, 3, 6, 9, 12, 15, 18, 21];
    const cells = values.map((value) => ({ shade: shadeOf(value) }));
    /** @type {[number, string][]} */
    const headings = hours.map((hour) => [hour, Days.clock(hour)]);
    return [grid({ ...chart, columns: 24, tallest: 34, cells, headings }), key()];
  }

  return { calendar, week };
})();
