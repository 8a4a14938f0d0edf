/* global Dom, Format, Lanes, Painter, Series, StepTip, Timeline, t */
"use strict";

/** The replay's track: landmarks above it, edits on it and subagents below. It is drawn once. */
const Scrubber = (() => {
  const MOST_LANES = 4;
  const [MARKS_TOP, TRACK_TOP, TRACK_HEIGHT, LANES_TOP] = [5, 19, 6, 28];
  // A pointer this near a landmark means that landmark.
  const SNAP_PIXELS = 4;

  /**
   * @param {ReplayPlayer} player
   * @param {StepLabelSource} labels
   * @param {{onSeek(): void, onRelease(): void}} owner
   * @param {AbortSignal} signal
   */
  function create(player, labels, owner, signal) {
    const { el } = Dom;
    const { timeline, state } = player;
    const { at, subagents } = timeline;
    const canvas = el("canvas", { "aria-hidden": true });
    const [played, head] = [el("div", { class: "played" }), el("div", { class: "head" })];
    const tip = StepTip.create(timeline, labels);
    const range = { "aria-valuemin": 0, "aria-valuemax": timeline.steps - 1 };
    const element = el(
      "div",
      { class: "scrubber", role: "slider", tabindex: 0, "aria-label": t("Playhead"), ...range },
      [canvas, played, head],
    );
    const { lanes, count: laneCount } = Lanes.pack(subagents, MOST_LANES);
    const lanePitch = laneCount > 3 ? 3 : 4;
    const commits = timeline.commits.map(({ step }) => step);
    const edits = timeline.edits.map(({ step }) => step);
    const landmarks = [...timeline.failures, ...commits, ...timeline.prompts];
    let axis = player.axis();
    let width = 0;
    /** @type {{x: number, resumes: boolean, moved: boolean} | null} */
    let drag = null;

    const xOf = (/** @type {number} */ time) => (axis.place(time) / (axis.length || 1)) * width;
    const timeAt = (/** @type {number} */ x) => axis.time((x / width) * axis.length);

    /** @type {(steps: number[], pitch: number, mark: (x: number) => void) => void} */
    function eachMark(steps, pitch, mark) {
      let previous = -Infinity;
      for (const step of steps) {
        const x = Series.clamp(xOf(at[step]), pitch / 2, width - pitch / 2);
        if (x - previous >= pitch) mark((previous = x));
      }
    }

    /** @param {unknown[]} marks a crowd of them is drawn paler, or it would hide the playhead */
    const strength = (marks) => Series.clamp(width / 12 / marks.length, 0.35, 1);

    function draw() {
      const brush = Painter.begin(canvas);
      if (!brush) return;
      const { use, box, shape } = brush;
      [axis, width] = [player.axis(), brush.width];
      use("rule-strong", 0.7);
      box(0, TRACK_TOP, width, TRACK_HEIGHT, 3);
      use("page", 0.65);
      for (const { start, end } of player.idleStretches) {
        const across = xOf(end) - xOf(start);
        if (across >= 2) box(xOf(start), TRACK_TOP, across, TRACK_HEIGHT);
      }
      use("text", 0.75 * strength(edits));
      eachMark(edits, 3, (x) => box(x - 1, TRACK_TOP, 2, TRACK_HEIGHT));
      use("violet", 0.85 * strength(subagents));
      subagents.forEach(({ active }, i) => {
        for (const { start, end } of active) {
          const x = Math.min(xOf(start), width - 3);
          box(x, LANES_TOP + lanes[i] * lanePitch, Math.max(3, xOf(end) - x - 1), lanePitch - 1, 1);
        }
      });
      const [middle, bottom] = [MARKS_TOP + 7, MARKS_TOP + 11];
      use("blue", strength(timeline.prompts));
      eachMark(timeline.prompts, 4, (x) => box(x - 1, MARKS_TOP, 2, bottom - MARKS_TOP, 1));
      use("red", strength(timeline.failures));
      eachMark(timeline.failures, 5, (x) =>
        shape([
          [x - 4, bottom],
          [x, bottom - 7],
          [x + 4, bottom],
        ]),
      );
      use("green", strength(commits));
      eachMark(commits, 7, (x) => box(x - 3.5, middle - 3, 7, 7, 3.4));
      update();
    }

    function update() {
      if (axis !== player.axis()) return draw();
      const x = xOf(state.time);
      head.style.translate = `${x}px`;
      played.style.scale = `${x / (width || 1)} 1`;
      // A screen reader would read out every change.
      if (state.playing && element.ariaValueNow !== null) return;
      element.ariaValueNow = String(state.step);
      element.ariaValueText = StepTip.facts(timeline, state.step).slice(0, 2).join(", ");
    }

    /** @type {(steps: number[], x: number) => number | undefined} */
    function nearest(steps, x) {
      let [best, distance] = [-1, SNAP_PIXELS];
      for (const step of steps) {
        const away = Math.abs(xOf(at[step]) - x);
        if (away < distance) [best, distance] = [step, away];
      }
      return best < 0 ? undefined : best;
    }

    /** @param {PointerEvent} event */
    function pointedAt({ clientX, clientY }) {
      const bounds = canvas.getBoundingClientRect();
      const [x, y] = [Series.clamp(clientX - bounds.left, 0, width), clientY - bounds.top];
      const time = timeAt(x);
      if (drag?.moved) return { bounds, x, time };
      const lane = Math.floor((y - LANES_TOP) / lanePitch);
      const subagent = subagents.find(
        ({ start, end }, i) => lanes[i] === lane && x >= xOf(start) - 2 && x <= xOf(end) + 3,
      );
      const mark = subagent ? undefined : (nearest(landmarks, x) ?? nearest(edits, x));
      return { bounds, x, time, subagent, mark };
    }

    /** @param {ReturnType<typeof pointedAt>} pointed */
    function preview({ bounds, x, time, subagent, mark }) {
      const step = mark ?? Timeline.stepAt(timeline, time);
      const facts = subagent
        ? [timeline.timed ? Format.duration(subagent.end - subagent.start) : ""]
        : StepTip.facts(timeline, step);
      tip.show({ step, facts, subagent }, bounds.left + x, bounds.top - 4);
    }

    element.onpointerdown = (event) => {
      if (event.button) return;
      element.setPointerCapture(event.pointerId);
      drag = { x: event.clientX, resumes: state.playing, moved: false };
      const pointed = pointedAt(event);
      player.pause();
      owner.onSeek();
      if (pointed.mark === undefined) player.seekTime(pointed.time);
      else player.seekStep(pointed.mark);
      preview(pointed);
    };
    element.onpointermove = (event) => {
      if (drag) drag.moved ||= Math.abs(event.clientX - drag.x) > 2;
      const pointed = pointedAt(event);
      if (drag?.moved) player.seekTime(pointed.time);
      preview(pointed);
    };
    element.onlostpointercapture = () => {
      if (drag?.resumes && !player.isAtEnd()) player.play();
      drag = null;
      owner.onRelease();
      tip.hide();
    };
    element.onpointerleave = tip.hide;
    Painter.keepDrawn(canvas, draw, signal);
    return { element, tip: tip.element, update, isDragging: () => Boolean(drag?.moved) };
  }

  return { create };
})();
