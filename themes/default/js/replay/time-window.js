/* global Series, TimeAxes */
"use strict";

/** The stretch of a session that the Vitals tab's charts and table show. */
const TimeWindow = (() => {
  const NARROWEST_SECONDS = 0.5;

  /** @param {SessionTimeline} timeline */
  function create(timeline) {
    const axes = { active: TimeAxes.forChart(timeline), wall: TimeAxes.create(timeline.duration) };
    /** @type {(() => void)[]} */
    const listeners = [];
    let axis = axes.active;
    const whole = () => axis.length || 1;
    let [from, to] = [0, whole()];

    /** @type {(start: number, end: number) => void} both are places on the axis */
    function show(start, end) {
      const narrowest = timeline.timed ? NARROWEST_SECONDS : 10;
      const width = Math.min(Math.max(end - start, narrowest), whole());
      from = Series.clamp((start + end - width) / 2, 0, whole() - width);
      to = from + width;
      for (const listener of listeners) listener();
    }

    const isZoomed = () => to - from < whole() * 0.9999;
    const times = () => ({ start: axis.time(from), end: axis.time(to) });

    return {
      ...{ isZoomed, times },
      hasPauses: axes.active.squeezes.length > 0,
      axis: () => axis,
      /** How far across the view a time is: 0 at its left, and 1 at its right. */
      share: (/** @type {number} */ time) => (axis.place(time) - from) / (to - from),
      /** The seconds of axis in view. */
      width: () => to - from,
      /** The first step in view, and the one after the last. */
      steps() {
        if (!isZoomed()) return { first: 0, after: timeline.steps };
        const { start, end } = times();
        const first = Series.countUpTo(timeline.at, start - 1e-6);
        return { first, after: Series.countUpTo(timeline.at, end + 1e-6) };
      },
      /** @type {(left: number, right: number) => void} both are shares of the present view */
      select: (left, right) => show(from + left * (to - from), from + right * (to - from)),
      /** @type {(factor: number, around?: number) => void} what is at the share `around` stays */
      zoom(factor, around = 0.5) {
        const [pivot, width] = [from + around * (to - from), (to - from) / factor];
        show(pivot - around * width, pivot + (1 - around) * width);
      },
      reset: () => show(0, whole()),
      /** @param {boolean} skips */
      setSkipsIdle(skips) {
        const [wasZoomed, { start, end }] = [isZoomed(), times()];
        axis = skips ? axes.active : axes.wall;
        if (wasZoomed) show(axis.place(start), axis.place(end));
        else show(0, whole());
      },
      onChange: (/** @type {() => void} */ listener) => void listeners.push(listener),
    };
  }

  return { create };
})();
