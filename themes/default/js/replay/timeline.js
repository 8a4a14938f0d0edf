/* global Chunks, Series */
"use strict";

/** A session's timeline, unpacked. Without recorded times, its steps are evenly spaced. */
const Timeline = (() => {
  const UNTIMED_STEP_SECONDS = 2;
  const NOT_CALLS = ["prompt", "typed", "reply", "thinking", "event", "compaction", "api_error"];

  /** @param {string} kind */
  const isCall = (kind) => !NOT_CALLS.includes(kind);

  /** @param {number[]} deltas */
  const seconds = (deltas) => Series.sums(deltas, 1000);

  /**
   * @param {number[]} edges starts and ends in turn
   * @returns {TimeSpan[]}
   */
  const spans = (edges) =>
    edges.flatMap((start, i) => (i % 2 ? [] : [{ start, end: edges[i + 1] }]));

  /**
   * @param {TimelineData["requests"]} columns
   * @returns {TimelineRequest[]}
   */
  function requestsOf(columns) {
    if (!columns) return [];
    const [steps, fresh, cacheReads, output, context, cost] = columns;
    const cached = Series.sums(cacheReads);
    return Series.sums(steps).map((step, i) => ({
      step,
      fresh: fresh[i],
      cached: cached[i],
      output: output[i],
      context: context[i] === null ? null : context[i] + fresh[i] + cached[i],
      cost: cost[i] === null ? null : cost[i] / 1e6,
    }));
  }

  /**
   * One with no times of its own lasts as long as the call that started it.
   * @param {TimelineData["subagents"]} rows
   * @param {{at: number[], end: number[], duration: number}} parent
   * @returns {TimelineSubagent[]}
   */
  function subagentsOf(rows = [], parent) {
    const within = (/** @type {number} */ time) => Math.min(time, parent.duration);
    return rows.map(([key, title, step, edges, times, costs]) => {
      const call = step === null ? [0, 0] : [parent.at[step], parent.end[step]];
      const active = spans(edges.length ? seconds(edges).map(within) : call);
      const [start, end] = [active[0].start, active[active.length - 1].end];
      return {
        ...{ key, title, step, active, start, end },
        at: times.length ? seconds(times).map(within) : costs.map(() => end),
        spent: Series.sums(costs, 1e6),
        isPriced: costs.some((cost) => cost !== null),
      };
    });
  }

  /**
   * @param {TimelineData} data
   * @param {{prompts: number[], failures: number[]}} index
   */
  function decode(data, { prompts, failures }) {
    const kinds = data.kinds.map((number) => data.names[number]);
    const timed = data.start !== undefined;
    const at = timed ? seconds(data.at ?? []) : kinds.map((_, i) => i * UNTIMED_STEP_SECONDS);
    /** @param {string} wanted */
    const stepsOf = (wanted) => kinds.flatMap((kind, step) => (kind === wanted ? [step] : []));
    const calls = kinds.flatMap((kind, step) => (isCall(kind) ? [step] : []));
    /** @type {(number | null)[]} */
    const took = kinds.map(() => null);
    data.took?.forEach((ms, call) => (took[calls[call]] = ms === null ? null : ms / 1000));
    // Rounded, so that a call which ends as the next step begins does not overlap it.
    const end = at.map((time, step) => Math.round((time + (took[step] ?? 0)) * 1000) / 1000);
    let latest = 0;
    /** When every call up to each step has ended. */
    const reach = end.map((time) => (latest = Math.max(latest, time)));
    const duration = latest;
    return {
      ...{ kinds, timed, at, took, end, reach, duration, calls, failures },
      /** Slash and shell commands too: some sessions are made of nothing else. */
      prompts: [...prompts, ...stepsOf("typed")].sort((a, b) => a - b),
      steps: kinds.length,
      start: data.start ?? 0,
      active: timed ? spans(seconds(data.active ?? [])) : [{ start: 0, end: duration }],
      failed: new Set(failures),
      recordsResults: (data.vitals.categories ?? []).some(([, , failed]) => failed !== null),
      waited: new Set(data.waited),
      stopped: new Set(data.stopped),
      compactions: stepsOf("compaction"),
      requests: requestsOf(data.requests),
      files: data.files ?? [],
      edits: (data.edits ?? []).map(([step, file, added, removed]) => ({
        ...{ step, file, added, removed },
      })),
      commits: (data.commits ?? []).map(([step, hash, subject]) => ({ step, hash, subject })),
      subagents: subagentsOf(data.subagents, { at, end, duration }),
      vitals: data.vitals,
    };
  }

  /** @param {TranscriptIndex} index */
  async function load(index) {
    const { timeline } = await Chunks.load(`${index.key}-p0`);
    return decode(timeline ?? (await Chunks.load(`${index.key}-timeline`)), index);
  }

  /**
   * The last step to have begun by then, or else the first.
   * @param {{at: number[]}} timeline
   * @param {number} time
   */
  const stepAt = ({ at }, time) => Math.max(0, Series.countUpTo(at, time) - 1);

  /**
   * The calls that have begun and not ended, latest first.
   * @param {{end: number[], reach: number[]}} timeline
   * @param {Playhead} playhead
   */
  function running({ end, reach }, { step, time, settled }) {
    const steps = [];
    for (let each = step; !settled && each >= 0 && reach[each] > time; each--) {
      if (end[each] > time) steps.push(each);
    }
    return steps;
  }

  return { decode, load, isCall, stepAt, running };
})();
