/* global Dom, Painter, Series, StepTip */
"use strict";

/** A canvas that the pointer and the keys can explore. To a screen reader it is a slider. */
const ChartSurface = (() => {
  const PAGE = 20;

  // Charts are drawn in sixteenths of a rem, so that they follow the reader's text size.
  const zoom = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const length = (/** @type {number} */ units) => `${units / 16}rem`;

  /**
   * @param {ChartSource} source
   * @param {{timeline: SessionTimeline, labels: StepLabelSource, open(spot: ChartSpot): void}} vitals
   * @param {TimelineViewport} viewport
   * @param {AbortSignal} signal
   */
  function create(source, { timeline, labels, open }, viewport, signal) {
    const canvas = Dom.el("canvas", {
      "aria-hidden": true,
      style: `height:${length(source.height)}`,
    });
    const marker = Dom.el("div", { class: "chart-marker", hidden: true });
    const tip = StepTip.create(timeline, labels);
    const slider = { role: "slider", tabindex: 0, "aria-valuemin": 0, "aria-valuenow": 0 };
    const element = Dom.el(
      "div",
      {
        class: `chart-surface ${source.name}`,
        "aria-label": source.label,
        ...slider,
        "aria-valuemax": source.count() - 1,
      },
      [canvas, marker, tip.element],
    );
    /** @type {number | null} */
    let current = null;
    /** @type {number | null} what was marked when the press began */
    let pressedOn = null;
    let pointerType = "";

    function draw() {
      const brush = Painter.begin(canvas, zoom());
      if (brush) source.draw(brush);
    }

    /** @param {number | null} number */
    function mark(number) {
      current = number;
      marker.hidden = number === null;
      if (number === null) return tip.hide();
      const spot = source.spot(number);
      const { x, y, width, height } = spot.box;
      const [bounds, scale] = [canvas.getBoundingClientRect(), zoom()];
      Object.assign(marker.style, {
        left: length(x),
        top: length(y),
        width: length(width),
        height: length(height),
      });
      element.ariaValueNow = String(number);
      tip.show(spot, bounds.left + (x + width / 2) * scale, bounds.top + y * scale, (text) => {
        element.ariaValueText = text;
      });
    }

    /** @param {MouseEvent} event */
    function pointOf({ clientX, clientY }) {
      const [{ left, top }, scale] = [canvas.getBoundingClientRect(), zoom()];
      return { x: (clientX - left) / scale, y: (clientY - top) / scale };
    }

    /** @param {MouseEvent} event */
    const under = (event) => source.numberAt(pointOf(event));

    /** @param {number} to */
    function moveTo(to) {
      const number = Series.clamp(to, 0, source.count() - 1);
      source.reveal(number);
      mark(number);
    }

    /** @param {KeyboardEvent} event */
    function onKey(event) {
      /** @type {Record<string, number>} */
      const moves = {
        ...{ ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 },
        ...{ PageUp: PAGE, PageDown: -PAGE, End: Infinity, Home: -Infinity },
      };
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key in moves) moveTo((current ?? source.first()) + moves[event.key]);
      else if (event.key === "Enter" && current !== null) open(source.spot(current));
      else if (event.key === "Escape") mark(null);
      else return;
      event.preventDefault();
    }

    /** @param {MouseEvent} event a first tap previews, and a second opens */
    function onClick(event) {
      const number = under(event);
      if (event.defaultPrevented) return;
      if (number === null || (pointerType === "touch" && number !== pressedOn)) return mark(number);
      mark(null);
      open(source.spot(number));
    }

    element.addEventListener("pointerdown", (event) => {
      [pointerType, pressedOn] = [event.pointerType, current];
    });
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch" || event.buttons) return;
      const number = under(event);
      if (number !== current) mark(number);
    });
    element.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && mark(null),
    );
    element.addEventListener("click", onClick);
    element.addEventListener("keydown", onKey);
    element.addEventListener(
      "focus",
      () => element.matches(":focus-visible") && moveTo(source.first()),
    );
    element.addEventListener("blur", () => mark(null));
    addEventListener("scroll", () => mark(element.matches(":focus-visible") ? current : null), {
      signal,
      passive: true,
    });
    viewport.onChange(draw);
    Painter.keepDrawn(canvas, draw, signal);
    return { element, mark, pointOf, current: () => current };
  }

  return { create, length };
})();
