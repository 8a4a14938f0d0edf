/* global Series, TimeAxes, Timeline */
"use strict";

/** The replay's clock. It knows nothing of the page: its owner advances it and draws the result. */
const Player = (() => {
  const SPEEDS = [1, 2, 4, 8, 16];

  /**
   * @param {SessionTimeline} timeline one with at least one step
   * @param {() => void} onChange
   */
  function create(timeline, onChange) {
    const { at, end, duration } = timeline;
    const last = timeline.steps - 1;
    const axes = { skipping: TimeAxes.forPlayback(timeline), whole: TimeAxes.create(duration) };
    const state = { step: 0, time: 0, settled: true, playing: false, speed: 1, skipsIdle: true };
    const axis = () => (state.skipsIdle ? axes.skipping : axes.whole);
    const isAtEnd = () => state.step === last && state.time >= duration;

    /** @param {Partial<typeof state>} changes */
    function change(changes) {
      Object.assign(state, changes);
      onChange();
    }

    /** @param {number} to */
    function seekTime(to) {
      const time = Series.clamp(to, 0, duration);
      change({ time, step: Timeline.stepAt(timeline, time), settled: false });
    }

    /** @param {number} to it shows as done, at the last moment before the next step */
    function seekStep(to) {
      const step = Series.clamp(to, 0, last);
      const time = step === last ? duration : Math.min(end[step], at[step + 1]);
      change({ step, time, settled: true });
    }

    /** @param {number} step it shows as it begins */
    function seekStart(step) {
      change({ step, time: at[step], settled: false });
    }

    /** @param {number} seconds that have passed for the viewer */
    function advance(seconds) {
      if (!state.playing) return;
      const place = axis().place(state.time) + seconds * state.speed;
      const ends = place >= axis().length;
      const time = ends ? duration : Math.max(state.time, axis().time(place));
      change({ time, step: Timeline.stepAt(timeline, time), settled: false, playing: !ends });
    }

    function play() {
      if (isAtEnd()) seekStart(0);
      change({ playing: true });
    }

    /** @param {number} speed one that is not offered is ignored */
    function setSpeed(speed) {
      if (SPEEDS.includes(speed)) change({ speed });
    }

    /**
     * The next of these steps from the playhead, if there is one.
     * @param {number[]} steps in order
     * @param {number} direction
     * @returns {number | undefined}
     */
    const neighbour = (steps, direction) =>
      direction > 0
        ? steps[Series.countUpTo(steps, state.step)]
        : steps[Series.countUpTo(steps, state.step - 1) - 1];

    return {
      ...{ timeline, axis, isAtEnd, advance, play, neighbour },
      ...{ seekTime, seekStep, seekStart, setSpeed },
      state: /** @type {Readonly<typeof state>} */ (state),
      idleStretches: axes.skipping.squeezes.filter(({ idle }) => idle),
      running: () => Timeline.running(timeline, state),
      pause: () => change({ playing: false }),
      shiftSpeed: (/** @type {number} */ by) => setSpeed(SPEEDS[SPEEDS.indexOf(state.speed) + by]),
      setSkipsIdle: (/** @type {boolean} */ skipsIdle) => change({ skipsIdle }),
    };
  }

  return { SPEEDS, create };
})();
