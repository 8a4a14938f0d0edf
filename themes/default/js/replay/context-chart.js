/* global ChartSurface, Format, Series, TimelineChart, t */
"use strict";

/** A column for each model request: the size of its prompt, and beneath that what it wrote. */
const ContextChart = (() => {
  const [TOP, CONTEXT_HEIGHT, GAP, OUTPUT_HEIGHT, AXIS_HEIGHT] = [22, 132, 26, 52, 24];
  const CONTEXT_BASE = TOP + CONTEXT_HEIGHT;
  const OUTPUT_BASE = CONTEXT_BASE + GAP + OUTPUT_HEIGHT;
  const WIDEST_COLUMN = 72;

  /** @param {number} peak gives a round number that is a little larger, and halves well */
  function ceiling(peak) {
    const unit = TimelineChart.roundUp(Math.max(peak, 10) / 10);
    return Math.max(1, Math.ceil(peak / (2 * unit))) * 2 * unit;
  }

  /**
   * @param {Parameters<typeof ChartSurface.create>[1]} vitals of a session with requests
   * @param {TimelineViewport} viewport
   * @param {AbortSignal} signal
   */
  function create(vitals, viewport, signal) {
    const { GUTTER } = TimelineChart;
    const { requests, compactions, at } = vitals.timeline;
    const { window } = vitals.timeline.vitals;
    const steps = requests.map(({ step }) => step);
    let [first, after, pitch] = [0, requests.length, 1];
    const xOf = (/** @type {number} */ number) => GUTTER + (number - first) * pitch;

    /**
     * Where requests share a pixel, the largest stands for them.
     * @param {(request: TimelineRequest) => number} size
     * @param {(request: TimelineRequest, x: number, width: number) => void} drawColumn
     */
    function eachColumn(size, drawColumn) {
      const together = Math.max(1, Math.ceil(1 / pitch));
      const gap = pitch >= 12 ? 2 : pitch >= 4 ? 1 : 0;
      for (let number = first; number < after; number += together) {
        const group = requests.slice(number, Math.min(number + together, after));
        const largest = group.reduce((a, b) => (size(b) > size(a) ? b : a));
        drawColumn(largest, xOf(number), group.length * pitch - gap);
      }
    }

    /** @type {(brush: Brush, name: string, base: number, height: number, top: number, shares: number[]) => void} */
    function drawScale({ use, box, text, width }, name, base, height, top, shares) {
      for (const share of shares) {
        use(share ? "rule" : "rule-strong");
        box(GUTTER, base - share * height, width - GUTTER, 1);
        use("muted");
        if (share) text(Format.compact(share * top), GUTTER - 8, base - share * height, "right");
      }
      text(name, 0, base - 6);
    }

    /** @type {(brush: Brush, shown: TimelineRequest[]) => void} */
    function drawContext(brush, shown) {
      const { use, box, text } = brush;
      const peak = Series.largest(shown.map(({ context }) => context ?? 0));
      // The window is drawn only when the context comes near it.
      const showsWindow = window !== undefined && peak > window / 2 && peak <= window;
      const top = showsWindow ? window : ceiling(peak);
      drawScale(brush, t("Context"), CONTEXT_BASE, CONTEXT_HEIGHT, top, peak ? [0, 0.5, 1] : [0]);
      if (!peak) text(t("Not recorded by this agent"), GUTTER, CONTEXT_BASE - 14);
      if (showsWindow) text(t("Context window"), GUTTER + 4, TOP + 10);
      eachColumn(
        ({ context }) => context ?? 0,
        ({ context, cached }, x, width) => {
          if (!context) return;
          const tall = (context / top) * CONTEXT_HEIGHT;
          const fresh = Math.max(1, tall * (1 - Math.min(1, cached / context)));
          use("blue", 0.25);
          box(x, CONTEXT_BASE - tall, width, tall);
          use("blue");
          box(x, CONTEXT_BASE - tall, width, fresh);
        },
      );
    }

    /** @type {(brush: Brush, shown: TimelineRequest[]) => void} */
    function drawOutput(brush, shown) {
      const top = ceiling(Series.largest(shown.map(({ output }) => output)));
      drawScale(brush, t("Output"), OUTPUT_BASE, OUTPUT_HEIGHT, top, [0, 1]);
      brush.use("muted", 0.8);
      eachColumn(
        ({ output }) => output,
        ({ output }, x, width) => {
          const tall = output ? Math.max(1, (output / top) * OUTPUT_HEIGHT) : 0;
          brush.box(x, OUTPUT_BASE - tall, width, tall);
        },
      );
    }

    /** @param {Brush} brush */
    function drawCompactions({ use, box, text, measure, width }) {
      const [label, inView] = [t("Compacted"), viewport.steps()];
      let taken = 0;
      for (const step of compactions.filter(
        (each) => each >= inView.first && each < inView.after,
      )) {
        const x = Math.min(xOf(Series.countUpTo(steps, step - 1)) - 1, width - 1);
        const left = Series.clamp(x - measure(label) / 2, GUTTER, width - measure(label));
        use("text", 0.6);
        for (let y = TOP - 6; y < CONTEXT_BASE; y += 8) box(x, y, 1, 4);
        if (left < taken) continue;
        use("text");
        text(label, left, 7);
        taken = left + measure(label) + 12;
      }
    }

    /** @param {Brush} brush */
    function drawStepNumbers({ use, text, measure, width }) {
      const every = Math.ceil(110 / pitch);
      use("muted");
      for (let number = first; number < after; number += every) {
        const label = t("Step {n}", { n: steps[number] });
        if (xOf(number) + measure(label) <= width) text(label, xOf(number), OUTPUT_BASE + 15);
      }
    }

    /** @param {Brush} brush */
    function draw(brush) {
      const inView = viewport.steps();
      first = Series.countUpTo(steps, inView.first - 1);
      after = Series.countUpTo(steps, inView.after - 1);
      pitch = Math.min(WIDEST_COLUMN, (brush.width - GUTTER) / (after - first));
      const shown = requests.slice(first, after);
      if (!shown.length) {
        brush.use("muted");
        return brush.text(t("No request was made in this stretch."), GUTTER, CONTEXT_BASE / 2);
      }
      drawContext(brush, shown);
      drawOutput(brush, shown);
      drawCompactions(brush);
      drawStepNumbers(brush);
    }

    /** @type {ChartSource} */
    const source = {
      name: "context-chart",
      label: t("Context and tokens"),
      height: OUTPUT_BASE + AXIS_HEIGHT,
      draw,
      count: () => requests.length,
      first: () => first,
      reveal(number) {
        const share = viewport.share(at[steps[number]]);
        if (number < first || number >= after) viewport.select(share - 0.5, share + 0.5);
      },
      spot(number) {
        const { step, context, cached, fresh, output, cost } = requests[number];
        const facts = [
          t("Step {n}", { n: step }),
          context !== null && t("{count} context", { count: Format.compact(context) }),
          t("{count} cached", { count: Format.compact(cached) }),
          t("{count} new", { count: Format.compact(fresh) }),
          t("{count} out", { count: Format.compact(output) }),
          cost !== null && Format.money(cost),
        ];
        const box = {
          x: xOf(number),
          y: TOP,
          width: Math.max(1, pitch - 1),
          height: OUTPUT_BASE - TOP,
        };
        return { step, box, facts: facts.filter((fact) => fact !== false) };
      },
      numberAt({ x }) {
        const number = first + Math.floor((x - GUTTER) / pitch);
        return number >= first && number < after ? number : null;
      },
    };
    return ChartSurface.create(source, vitals, viewport, signal).element;
  }

  return { create };
})();
