/* global Series, Timeline */
"use strict";

/** Maps recorded time to a place along a chart or a playback, with quiet stretches shortened. */
const TimeAxes = (() => {
  // The longest that a replay at 1x lingers when nobody is at work, and when nothing new shows.
  const IDLE_SECONDS = 6;
  const QUIET_SECONDS = 20;
  // On a chart, a pause's share of the active time, and that of all pauses together.
  const PAUSE_SHARE = 0.025;
  const ALL_PAUSES_SHARE = 0.2;

  /** @type {(from: number[], to: number[], value: number) => number} */
  function interpolate(from, to, value) {
    const after = Series.countUpTo(from, value);
    if (after === 0) return to[0];
    if (after === from.length) return to[after - 1];
    const share = (value - from[after - 1]) / (from[after] - from[after - 1]);
    return to[after - 1] + share * (to[after] - to[after - 1]);
  }

  /**
   * @param {number} duration
   * @param {Squeeze[]} squeezes in order, and not overlapping
   */
  function create(duration, squeezes = []) {
    const [times, places] = [[0], [0]];
    let saved = 0;
    for (const { start, end, width } of squeezes) {
      times.push(start, end);
      places.push(start - saved, start - saved + width);
      saved += end - start - width;
    }
    times.push(duration);
    places.push(duration - saved);
    const starts = squeezes.map(({ start }) => start);
    return {
      squeezes,
      length: duration - saved,
      place: (/** @type {number} */ time) => interpolate(times, places, time),
      time: (/** @type {number} */ place) => interpolate(places, times, place),
      /** @param {number} time */
      squeezeAt(time) {
        const squeeze = squeezes[Series.countUpTo(starts, time) - 1];
        return squeeze && time > squeeze.start && time < squeeze.end ? squeeze : null;
      },
    };
  }

  /**
   * When neither the session nor any subagent was active.
   * @param {SessionTimeline} timeline
   */
  function pauses({ active, subagents, duration }) {
    const busy = [...active, ...subagents.flatMap((each) => each.active)];
    /** @type {TimeSpan[]} */
    const found = [];
    let latest = 0;
    for (const { start, end } of busy.sort((a, b) => a.start - b.start)) {
      if (start > latest && latest < duration) {
        found.push({ start: latest, end: Math.min(start, duration) });
      }
      latest = Math.max(latest, end);
    }
    return latest < duration ? [...found, { start: latest, end: duration }] : found;
  }

  /**
   * Active time is to scale, and each pause is a narrow break.
   * @param {SessionTimeline} timeline
   */
  function forChart(timeline) {
    const gaps = pauses(timeline);
    const active = gaps.reduce((left, { start, end }) => left - (end - start), timeline.duration);
    const width = Math.max(active, 1) * Math.min(PAUSE_SHARE, ALL_PAUSES_SHARE / gaps.length);
    const wider = gaps.filter(({ start, end }) => end - start > width);
    return create(
      timeline.duration,
      wider.map((gap) => ({ ...gap, width, idle: true })),
    );
  }

  /**
   * Something new shows every few seconds.
   * @param {SessionTimeline} timeline
   */
  function forPlayback(timeline) {
    const { at, end, kinds, waited } = timeline;
    const gaps = pauses(timeline);
    const gapStarts = gaps.map(({ start }) => start);
    const userActs = new Set([
      ...at.filter((_, step) => kinds[step] === "prompt" || kinds[step] === "typed"),
      ...[...waited].map((step) => end[step]),
    ]);
    const moments = Float64Array.from([0, ...at, ...end]).sort();
    /** @type {Squeeze[]} */
    const squeezes = [];
    for (let i = 1; i < moments.length; i++) {
      const [from, to] = [moments[i - 1], moments[i]];
      if (to - from <= IDLE_SECONDS) continue;
      const middle = (from + to) / 2;
      const step = Timeline.stepAt(timeline, middle);
      const calls = Timeline.running(timeline, { step, time: middle, settled: false });
      const isPause = gaps[Series.countUpTo(gapStarts, middle) - 1]?.end > middle;
      const idle = isPause || (userActs.has(to) && calls.every((call) => waited.has(call)));
      const width = idle ? IDLE_SECONDS : QUIET_SECONDS;
      if (to - from > width) squeezes.push({ start: from, end: to, width, idle });
    }
    return create(timeline.duration, squeezes);
  }

  /** @param {number} seconds gives 0:07, 12:34 or 26:01:09 */
  function clockText(seconds) {
    const whole = Math.floor(seconds);
    const two = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
    const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60)];
    return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole)}`;
  }

  return { create, forChart, forPlayback, clockText };
})();
