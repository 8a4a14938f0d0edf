/* global Series, Timeline */
"use strict";

/** What a session had done and spent by the playhead. A call counts once its result is in. */
const RunningTotals = (() => {
  /** @param {SessionTimeline} timeline */
  function create(timeline) {
    const { requests, subagents } = timeline;
    const requestSteps = requests.map(({ step }) => step);
    const spent = Series.sums(requests.map(({ cost }) => cost));
    const tokens = Series.sums(requests.map((each) => each.fresh + each.cached + each.output));
    const sized = requests.filter(({ context }) => context !== null);
    const sizedSteps = sized.map(({ step }) => step);
    const isPriced =
      requests.some(({ cost }) => cost !== null) || subagents.some((each) => each.isPriced);

    /** @param {(item: {step: number}) => boolean} isDone gives the latest edited first */
    function filesChanged(isDone) {
      /** @type {Map<number, {path: string, step: number, added: number, removed: number}>} */
      const files = new Map();
      for (const edit of timeline.edits.filter(isDone).reverse()) {
        const path = timeline.files[edit.file];
        const file = files.get(edit.file) ?? { path, step: edit.step, added: 0, removed: 0 };
        file.added += edit.added;
        file.removed += edit.removed;
        files.set(edit.file, file);
      }
      return [...files.values()];
    }

    /** @param {Playhead} playhead */
    function subagentsBy({ step, time, settled }) {
      const now = settled ? timeline.reach[step] : time;
      return subagents
        .filter((each) => (each.step === null ? each.start <= now : each.step <= step))
        .map((subagent) => ({
          subagent,
          // One that is sent more work later rests in between.
          isRunning:
            now < subagent.start ||
            subagent.active.some(({ start, end }) => start <= now && now < end),
          cost: subagent.spent[Series.countUpTo(subagent.at, now) - 1] ?? 0,
        }));
    }

    /** @param {Playhead} playhead */
    return (playhead) => {
      const running = Timeline.running(timeline, playhead);
      const unfinished = new Set(running);
      /** @param {{step: number}} item */
      const isDone = ({ step }) => step <= playhead.step && !unfinished.has(step);
      const request = Series.countUpTo(requestSteps, playhead.step) - 1;
      const started = subagentsBy(playhead);
      const cost = started.reduce((sum, each) => sum + each.cost, spent[request] ?? 0);
      return {
        running,
        cost: isPriced ? cost : null,
        tokens: requests.length ? (tokens[request] ?? 0) : null,
        context: sized[Series.countUpTo(sizedSteps, playhead.step) - 1]?.context ?? null,
        calls: Series.countUpTo(timeline.calls, playhead.step),
        failures: timeline.failures.filter((step) => isDone({ step })).length,
        files: filesChanged(isDone),
        commits: timeline.commits.filter(isDone),
        subagents: started,
      };
    };
  }

  return { create };
})();
