/* global ChartSurface, Dom, Format, Painter, Series, StepTip, TimelineRows, t */
"use strict";

/** The Vitals tab's timeline. Bars that fall on the same pixels are drawn once. */
const TimelineChart = (() => {
  const [GUTTER, AXIS_HEIGHT, THINNEST, REACH] = [76, 24, 2, 8];
  const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];
  const TICK_PIXELS = 84;
  // Later colours are painted over earlier ones.
  const COLOURS = /** @type {const} */ (["muted", "violet", "amber", "green", "blue", "red"]);

  /** @param {number} least gives a round number that is no smaller */
  function roundUp(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((each) => each * power >= least) ?? 10);
  }

  /** @param {number} seconds gives 5h 30m, which cannot be taken for a time of day */
  function tickText(seconds) {
    const counts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    const parts = counts.flatMap((count, i) => (count ? count + Format.TIME_UNITS[i] : []));
    return parts.join(" ") || Format.duration(0);
  }

  /**
   * @param {SessionTimeline} timeline
   * @param {TimelineViewport} viewport
   * @param {number} pixels
   * @returns {{time: number, text: string}[]}
   */
  function ticks({ timed, at }, viewport, pixels) {
    const found = [];
    if (!timed) {
      const { first, after } = viewport.steps();
      const every = roundUp(Math.max(1, ((after - first) * TICK_PIXELS) / pixels));
      for (let step = Math.ceil(first / every) * every; step < after; step += every) {
        found.push({ time: at[step], text: t("Step {n}", { n: step }) });
      }
      return found;
    }
    const least = (viewport.width() * TICK_PIXELS) / pixels;
    const every = TICK_SECONDS.find((each) => each >= least) ?? 43_200 * Math.ceil(least / 43_200);
    const { start, end } = viewport.times();
    for (let time = Math.ceil(start / every) * every; time <= end; time += every) {
      const pause = viewport.axis().squeezeAt(time);
      if (!pause) {
        found.push({ time, text: tickText(time) });
        continue;
      }
      // A tick that falls in a pause moves to where work resumes, unless the next is close by.
      const next = Math.ceil(pause.end / every) * every;
      const minute = Math.round(pause.end / 60) * 60;
      if (every >= 60 && next - pause.end > every / 2 && pause.end <= end) {
        found.push({ time: pause.end, text: tickText(minute) });
      }
      time = Math.max(time, next - every);
    }
    return found;
  }

  /**
   * Dragging selects a stretch. Ctrl and the wheel, or a pinch, zooms; a sideways scroll pans.
   * @param {ReturnType<typeof ChartSurface.create>} surface
   * @param {TimelineViewport} viewport
   * @param {() => number} plotWidth
   */
  function listenForZoom({ element, mark, pointOf }, viewport, plotWidth) {
    const band = Dom.el("div", { class: "chart-selection", hidden: true });
    const xOf = (/** @type {MouseEvent} */ event) =>
      Series.clamp(pointOf(event).x, GUTTER, GUTTER + plotWidth());
    const shareAt = (/** @type {number} */ x) => (x - GUTTER) / plotWidth();
    /** @type {number | null} */
    let anchor = null;
    let dragged = false;
    element.append(band);
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      [anchor, dragged] = [xOf(event), false];
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (anchor === null) return;
      const x = xOf(event);
      dragged ||= Math.abs(x - anchor) > REACH;
      band.hidden = !dragged;
      if (dragged) mark(null);
      Object.assign(band.style, {
        left: ChartSurface.length(Math.min(x, anchor)),
        width: ChartSurface.length(Math.abs(x - anchor)),
      });
    });
    element.addEventListener("pointerup", (event) => {
      if (anchor === null || !dragged) return;
      const shares = [shareAt(anchor), shareAt(xOf(event))];
      viewport.select(Math.min(...shares), Math.max(...shares));
    });
    element.addEventListener("lostpointercapture", () => ([anchor, band.hidden] = [null, true]));
    element.addEventListener("click", (event) => dragged && event.preventDefault(), true);
    element.addEventListener(
      "wheel",
      (event) => {
        const across = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
        if (event.ctrlKey || event.metaKey) {
          viewport.zoom(Math.exp(-Series.clamp(event.deltaY, -40, 40) / 100), shareAt(xOf(event)));
        } else if (
          viewport.isZoomed() &&
          (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY))
        ) {
          viewport.select(across / plotWidth(), 1 + across / plotWidth());
        } else return;
        mark(null);
        event.preventDefault();
      },
      { passive: false },
    );
  }

  /**
   * @param {Parameters<typeof ChartSurface.create>[1]} vitals
   * @param {TimelineViewport} viewport
   * @param {AbortSignal} signal
   */
  function create(vitals, viewport, signal) {
    const { timeline } = vitals;
    const { rows, bars, height } = TimelineRows.layOut(timeline);
    const layers = COLOURS.flatMap((colour) =>
      [true, false].map((faint) => ({
        ...{ colour, faint },
        members: bars.filter(
          (bar) => !bar.subagent && bar.colour === colour && bar.faint === faint,
        ),
      })),
    );
    let pixels = 1;
    const xOf = (/** @type {number} */ time) => GUTTER + viewport.share(time) * pixels;

    /** @param {TimeSpan} span where it is drawn, or null if it is out of view */
    function extent({ start, end }) {
      const [left, right] = [xOf(start), xOf(end)];
      if (right < GUTTER - 0.5 || left > GUTTER + pixels + 0.5) return null;
      const x = Math.max(left, GUTTER);
      return { x, width: Math.max(THINNEST, Math.min(right, GUTTER + pixels + THINNEST) - x - 1) };
    }

    /** @param {Brush} brush */
    function drawFrame({ use, box, text, measure, width }) {
      for (const row of rows) {
        use("rule");
        box(0, row.y + row.height - 0.5, width, 1);
        use("muted");
        text(row.name, 0, row.y + Math.min(row.height / 2, 15));
      }
      let taken = GUTTER - 12;
      for (const { time, text: label } of ticks(timeline, viewport, pixels)) {
        const [x, wide] = [xOf(time), measure(label)];
        const left = Series.clamp(x - wide / 2, GUTTER, width - wide);
        if (left < taken + 12) continue;
        use("rule", 0.6);
        box(x, 0, 1, height + 4);
        use("muted");
        text(label, left, height + 15);
        taken = left + wide;
      }
    }

    /** @param {Brush} brush */
    function drawBreaks({ use, box }) {
      for (const pause of viewport.axis().squeezes) {
        const place = extent(pause);
        if (!place) continue;
        use("panel");
        box(place.x + 1, 0, place.width, height);
        use("rule-strong");
        for (let y = 2; y < height; y += 6) box(place.x + place.width / 2, y, 1, 2);
      }
      use("text", 0.6);
      for (const step of timeline.compactions) {
        const place = extent({ start: timeline.at[step], end: timeline.at[step] });
        for (let y = 0; place && y < height; y += 8) box(place.x, y, 1, 4);
      }
    }

    /** @param {Brush} brush */
    function drawSteps({ use, box }) {
      for (const { colour, faint, members } of layers) {
        use(colour, faint ? 0.3 : colour === "muted" ? 0.8 : 1);
        /** @type {Map<number, number>} */
        const paintedTo = new Map();
        for (const bar of members) {
          const place = extent(bar);
          const painted = paintedTo.get(bar.y) ?? 0;
          if (!place || place.x + place.width < painted + 1) continue;
          const x = Math.max(place.x, painted);
          box(x, bar.y, place.x + place.width - x, bar.height, 2);
          paintedTo.set(bar.y, place.x + place.width);
        }
      }
    }

    /** @param {Brush} brush */
    function drawSubagents(brush) {
      const { use, box, text } = brush;
      for (const { subagent, y, height: tall } of bars) {
        const place = subagent && extent(subagent);
        if (!place) continue;
        use("violet", 0.1);
        box(place.x, y, place.width, tall, 3);
        use("violet", place.width < 24 ? 0.8 : 0.2);
        for (const span of subagent.active.map(extent))
          if (span) box(span.x, y, span.width, tall, 3);
        use("text");
        if (place.width > 40)
          text(
            Painter.fitted(brush, subagent.title, place.width - 12),
            place.x + 6,
            y + tall / 2 + 0.5,
          );
      }
    }

    /** @param {Brush} brush */
    function draw(brush) {
      pixels = brush.width - GUTTER - THINNEST;
      drawFrame(brush);
      drawBreaks(brush);
      drawSteps(brush);
      drawSubagents(brush);
    }

    /** @type {ChartSource} */
    const source = {
      name: "timeline-chart",
      label: t("Timeline"),
      height: height + AXIS_HEIGHT,
      draw,
      count: () => bars.length,
      first: () =>
        Math.max(
          0,
          bars.findIndex((bar) => viewport.share(bar.start) >= 0),
        ),
      reveal(number) {
        const share = viewport.share(bars[number].start);
        if (share < 0 || share > 1) viewport.select(share - 0.5, share + 0.5);
      },
      spot(number) {
        const { step, subagent, y, height: tall } = bars[number];
        const box = { ...(extent(bars[number]) ?? { x: GUTTER, width: 0 }), y, height: tall };
        if (!subagent) return { step, box, facts: StepTip.facts(timeline, step ?? 0) };
        const facts = [
          timeline.timed && Format.duration(subagent.end - subagent.start),
          subagent.isPriced && Format.money(subagent.spent.at(-1)),
        ];
        return { step, box, subagent, facts: facts.filter((fact) => fact !== false) };
      },
      numberAt({ x, y }) {
        const row = rows.find((each) => y >= each.y && y < each.y + each.height);
        let [best, least] = [-1, REACH];
        bars.forEach((bar, number) => {
          const place = row && bar.y >= row.y && bar.y < row.y + row.height && extent(bar);
          if (!place) return;
          const across = Math.max(0, place.x - x, x - place.x - place.width);
          const down = Math.max(0, bar.y - y, y - bar.y - bar.height);
          // Of those that overlap, the coloured one is on top.
          const distance = Math.hypot(across, down) - (bar.colour === "muted" ? 0 : 1.5);
          if (distance < least) [best, least] = [number, distance];
        });
        return best < 0 ? null : best;
      },
    };
    const surface = ChartSurface.create(source, vitals, viewport, signal);
    surface.element.addEventListener("keydown", (event) => {
      const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
      if (!factor || event.ctrlKey || event.metaKey) return;
      const number = surface.current();
      viewport.zoom(
        factor,
        number === null ? 0.5 : Series.clamp(viewport.share(bars[number].start), 0, 1),
      );
      surface.mark(number);
    });
    listenForZoom(surface, viewport, () => pixels);
    return surface.element;
  }

  return { GUTTER, roundUp, create };
})();
