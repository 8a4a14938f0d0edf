/* global Dom, Series, StepTip */
"use strict";

/** A canvas that the pointer and the keys can explore. To a screen reader it is a slider. */
const ChartSurface = (() => {
  const PAGE = 20;

  /**
   * @param {ChartSource} source
   * @param {{timeline: SessionTimeline, labels: StepLabelSource, open(spot: ChartSpot): void}} vitals
   * @param {AbortSignal} signal
   */
  function create(source, { timeline, labels, open }, signal) {
    const canvas = Dom.el("canvas", { "aria-hidden": true });
    const marker = Dom.el("div", { class: "chart-marker", hidden: true });
    const tip = StepTip.create(timeline, labels);
    const slider = { role: "slider", tabindex: 0, "aria-valuemin": 0, "aria-valuenow": 0 };
    const element = Dom.el(
      "div",
      {
        class: "chart-surface",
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

    /** @param {number | null} number */
    function mark(number) {
      current = number;
      marker.hidden = number === null;
      if (number === null) return tip.hide();
      const spot = source.spot(number);
      const { x, y, width, height } = spot.box;
      const bounds = canvas.getBoundingClientRect();
      Object.assign(marker.style, {
        left: `${x}px`,
        top: `${y}px`,
        width: `${width}px`,
        height: `${height}px`,
      });
      element.ariaValueNow = String(number);
      tip.show(spot, bounds.left + x + width / 2, bounds.top + y, (text) => {
        element.ariaValueText = text;
      });
    }

    /** @param {MouseEvent} event */
    function under({ clientX, clientY }) {
      const { left, top } = canvas.getBoundingClientRect();
      return source.numberAt(clientX - left, clientY - top);
    }

    /** @param {number} to */
    function moveTo(to) {
      const number = Series.clamp(to, 0, source.count() - 1);
      source.reveal?.(number);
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
    return { element, canvas, mark, current: () => current };
  }

  return { create };
})();
