/* global Lanes, Series, Timeline, t */
"use strict";

/** Lays the timeline out: a row for the conversation, for each kind of tool, and for subagents. */
const TimelineRows = (() => {
  const MOST_CALL_LANES = 6;
  const MOST_SUBAGENT_LANES = 16;
  const PADDING = 6;

  /** @type {() => Record<string, string>} */
  const toolNames = () => ({
    shell: t("Shell"),
    read: t("Read"),
    search: t("Search"),
    edit: t("Edit"),
    write: t("Write"),
    web: t("Web"),
    mcp: t("MCP"),
    skill: t("Skill"),
    plan: t("Plan"),
    question: t("Question"),
    other: t("Other"),
    subagent: t("Agent calls"),
  });

  /**
   * @typedef {object} Bar
   * @property {number} start
   * @property {number} end
   * @property {number} y
   * @property {number} height
   * @property {number | null} step
   * @property {"muted" | "blue" | "red" | "green" | "amber" | "violet"} colour
   * @property {boolean} faint
   * @property {TimelineSubagent} [subagent]
   */

  /**
   * @param {SessionTimeline} timeline
   * @returns {Map<string, Bar[]>} by kind of tool, with the rest under "conversation"
   */
  function stepBars({ kinds, at, end, failed, stopped, waited, commits }) {
    const committed = new Set(commits.map(({ step }) => step));
    /** @type {Map<string, Bar[]>} */
    const bars = new Map();
    kinds.forEach((kind, step) => {
      /** @type {Bar["colour"]} */
      let colour = "muted";
      if (failed.has(step) || kind === "api_error") colour = "red";
      else if (stopped.has(step)) colour = "amber";
      else if (committed.has(step)) colour = "green";
      else if (kind === "prompt" || kind === "typed") colour = "blue";
      else if (kind === "subagent") colour = "violet";
      const faint = waited.has(step) || kind === "thinking" || kind === "event";
      const row = Timeline.isCall(kind) ? kind : "conversation";
      if (!bars.has(row)) bars.set(row, []);
      bars
        .get(row)
        ?.push({ start: at[step], end: end[step], y: 0, height: 0, step, colour, faint });
    });
    return bars;
  }

  /** @param {SessionTimeline} timeline */
  function layOut(timeline) {
    const byRow = stepBars(timeline);
    /** @type {{name: string, y: number, height: number}[]} */
    const rows = [];
    let y = 0;

    /** @type {(name: string, bars: Bar[], most: number, pitch: (lanes: number) => number) => Bar[]} */
    function addRow(name, bars, most, pitchFor) {
      if (!bars.length) return [];
      const { lanes, count } = Lanes.pack(bars, most);
      const pitch = pitchFor(count);
      bars.forEach((bar, i) => {
        bar.y = y + PADDING + lanes[i] * pitch;
        bar.height = pitch - 2;
      });
      const height = count * pitch - 2 + 2 * PADDING;
      rows.push({ name, y, height });
      y += height;
      return bars;
    }

    /** @type {Bar[]} */
    const subagents = timeline.subagents.map((subagent) => {
      const { start, end, step } = subagent;
      return { start, end, step, subagent, y: 0, height: 0, colour: "violet", faint: false };
    });
    const callPitch = (/** @type {number} */ lanes) => Series.clamp(Math.round(20 / lanes), 8, 16);
    const bars = [
      addRow(t("Messages"), byRow.get("conversation") ?? [], 1, () => 20),
      ...Object.entries(toolNames()).map(([kind, name]) =>
        addRow(name, byRow.get(kind) ?? [], MOST_CALL_LANES, callPitch),
      ),
      addRow(t("Subagents"), subagents, MOST_SUBAGENT_LANES, () => 20),
    ].flat();
    bars.sort((a, b) => a.start - b.start || (a.step ?? -1) - (b.step ?? -1));
    return { rows, bars, height: y };
  }

  return { toolNames, layOut };
})();
