/* global DashCharts, DashCsv, DashEvidence, DashFacets, DashNotes, DashPanel, DashSum, DashTimeline, DashUnits, Dom, Format, t */
"use strict";

/** How fast agents answer and work, and the agents side by side. */
const DashAgents = (() => {
  const COMPARED = 6;

  /** @typedef {ReturnType<typeof paceOf> & {key: string, label: string, sums: DashSums}} Group */

  /** @param {Dash} dash @param {number[]} rows of the table of turns */
  function paceOf({ archive }, rows) {
    const { firstResponse, seconds, toolCalls } = archive.tables.turns;
    const [response, turn, calls] = [firstResponse, seconds, toolCalls].map((column) =>
      DashSum.spread(rows.map((row) => column[row])),
    );
    return { turns: rows, response, turn, calls };
  }

  /**
   * Sessions without times would add to the count and not to the minutes, so they are left out.
   * @type {(dash: Dash, sums: DashSums) => (number | null)[]} messages, calls and characters
   */
  function rates({ archive }, { rows }) {
    const { sessions, slots } = archive;
    const timed = rows.filter((row) => sessions[slots.session[row]].activeSeconds !== null);
    const { messages, ownCalls, characters, active } = DashSum.of(archive, timed);
    return [messages, ownCalls, characters].map((n) => DashSum.ratio(n * 60, active));
  }

  /** @type {(dash: Dash, facet: DashFacet, turns: number[]) => Group[]} */
  function groupsBy(dash, facet, turns) {
    const parts = Map.groupBy(turns, dash.scope.valueOf(facet, dash.archive.tables.turns));
    return DashFacets.ranked(dash, facet, (sums) => sums.messages).map((group) => ({
      ...group,
      ...paceOf(dash, parts.get(group.key) ?? []),
    }));
  }

  /** @type {(dash: Dash, title: string, rows: number[], column: "firstResponse" | "seconds") => void} */
  function listSlowest(dash, title, rows, column) {
    const { turns } = dash.archive.tables;
    const entries = DashSum.ranked(rows, (row) => turns[column][row]).map((row) => ({
      session: turns.session[row],
      step: turns.step[row],
      value: Format.duration(turns[column][row]),
    }));
    DashEvidence.open(dash, title, entries);
  }

  /** @type {(dash: Dash, turns: number[], column: "firstResponse" | "seconds", title: string, note: string) => DomChild} */
  function overTime(dash, turns, column, title, note) {
    const table = dash.archive.tables.turns;
    const timed = turns.filter((row) => table[column][row] !== null);
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, table, timed);
    const spreads = parts.map((part) => DashSum.spread(part.map((row) => table[column][row])));
    return (
      timed.length > 0 &&
      DashTimeline.panel(dash, {
        ...{ id: column === "seconds" ? "turn-time" : "first-response", title, note, span: 6 },
        ...{ axis, unit: DashUnits.duration, asLines: true, alwaysLists: true, height: 190 },
        controls: column === "seconds" && axis.control,
        series: [
          { label: t("Median"), colour: DashCharts.colour(0), values: spreads.map((s) => s.p50) },
          { label: t("p90"), colour: DashCharts.OTHER, values: spreads.map((s) => s.p90) },
        ],
        isEmpty: (i) => !parts[i].length,
        list: (i) => listSlowest(dash, `${title}, ${axis.buckets[i].label}`, parts[i], column),
      })
    );
  }

  /** @type {(dash: Dash) => DashColumn<Group>[]} */
  function paceColumns(dash) {
    const { duration, decimal, count } = DashUnits;
    /** @type {Map<Group, (number | null)[]>} */
    const known = new Map();
    /** @type {(index: number) => (group: Group) => number | null} */
    const rate = (index) => (group) => {
      if (!known.has(group)) known.set(group, rates(dash, group.sums));
      return known.get(group)?.[index] ?? null;
    };
    return [
      { label: t("First response, median"), unit: duration, value: (g) => g.response.p50 },
      { label: t("First response, p90"), unit: duration, value: (g) => g.response.p90 },
      { label: t("Turn, median"), unit: duration, value: (g) => g.turn.p50 },
      { label: t("Turn, p90"), unit: duration, value: (g) => g.turn.p90 },
      { label: t("Messages a minute"), unit: decimal, value: rate(0) },
      { label: t("Calls a minute"), unit: decimal, value: rate(1) },
      { label: t("Characters a minute"), unit: count, value: rate(2) },
    ];
  }

  /** @type {(dash: Dash, turns: number[], total: Group) => HTMLElement} */
  function velocity(dash, turns, total) {
    /** @type {[DashFacet, string][]} */
    const choices = [
      ["model", t("Model")],
      ["agent", t("Agent")],
      ["project", t("Project")],
    ];
    const options = { name: "group", label: t("Group by"), choices };
    const { value: facet, control } = DashPanel.choice(dash.state, options);
    const groups = groupsBy(dash, facet, turns).filter((group) => group.turn.count);
    return DashPanel.create(dash, {
      ...{ id: "velocity", title: t("Velocity"), controls: control },
      note: t("Rates are per active minute"),
      table: () => ({
        ...{ rows: groups, total, limit: 8 },
        pick: (group) =>
          listSlowest(dash, `${t("Turn time")}, ${group.label}`, group.turns, "seconds"),
        columns: [
          { label: new Map(choices).get(facet) ?? "", value: (group) => group.label },
          { label: t("Turns"), unit: DashUnits.count, value: (group) => group.turns.length },
          ...paceColumns(dash).map((column) => ({ ...column, minor: true })),
        ],
      }),
    });
  }

  /** @type {(dash: Dash, agents: Group[]) => HTMLElement} */
  function sideBySide(dash, agents) {
    const { count, decimal, money, percent } = DashUnits;
    const { ratio } = DashSum;
    const { sessions, messages, active, cost } = DashUnits.measures();
    /** @type {DashMeasure[]} */
    const measures = [
      ...[sessions, messages, active, cost],
      { label: t("Cost per session"), unit: money, of: (sums) => ratio(sums.cost, sums.sessions) },
      { label: t("Cache hit rate"), unit: percent, of: DashSum.cacheHitRate },
      { label: t("Messages per session"), unit: decimal, of: (s) => ratio(s.messages, s.sessions) },
      { label: t("Tool calls"), unit: count, of: (sums) => sums.calls },
      { label: t("Failure rate"), unit: percent, of: DashSum.failureRate },
    ];
    /** @type {DashColumn<Group>[]} */
    const all = [
      ...measures.map((measure) => DashFacets.column(measure)),
      { label: t("Calls per turn, median"), unit: count, value: (group) => group.calls.p50 },
      ...paceColumns(dash),
    ];
    const figures = all.filter(({ value }) => agents.some((agent) => value(agent) !== null));
    /** @type {(agent: Group, rank: number) => DashColumn<DashColumn<Group>>} */
    const column = (agent, rank) => ({
      ...{ label: agent.label, unit: count, minor: agents.length > 2, csvOnly: rank >= COMPARED },
      value: ({ value }) => value(agent),
      cell({ value, unit = count }) {
        const figure = /** @type {number | null} */ (value(agent));
        const largest = Math.max(...agents.slice(0, COMPARED).map((each) => Number(value(each))));
        const style = `--share:${DashSum.ratio(figure, largest) ?? 0}`;
        const title = figure === null && t("Not recorded by this agent");
        return Dom.el("span", { class: "dash-gauge", style, title }, unit.format(figure));
      },
    });
    const rest = agents.length - COMPARED;
    return DashPanel.create(dash, {
      ...{ id: "side-by-side", title: t("Agents side by side") },
      note: t("They were given different work and log different things, so this is no ranking"),
      table: () => ({
        rows: figures,
        limit: figures.length,
        columns: [
          {
            label: t("Figure"),
            value: ({ label, unit }) => DashCsv.heading(label, unit),
            cell: ({ label }) => label,
          },
          ...agents.map(column),
        ],
      }),
      footer:
        rest > 0 &&
        Dom.el(
          "span",
          { class: "muted" },
          t("These wrote the most. Filter by agent to compare the others, or download them all."),
        ),
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { archive, scope } = dash;
    const turns = scope
      .rowsOf(archive.tables.turns)
      .filter((row) => archive.tables.turns.human[row]);
    const sums = DashSum.of(archive, scope.rows);
    const total = { key: "", label: t("All"), sums, ...paceOf(dash, turns) };
    const agents = groupsBy(dash, "agent", turns);
    if (!total.turn.count && agents.length < 2) {
      const why = t("Speeds need a prompt of yours and its answer, both with times.");
      return DashNotes.lacking(dash, t("No timed turns"), why);
    }
    const { duration } = Format;
    const values = { median: duration(total.turn.p50), p90: duration(total.turn.p90) };
    const lead = total.turn.count
      ? DashNotes.lead(
          dash,
          t("a typical turn took {median}", values),
          t("One in ten took {p90} or more.", values),
          t("The first response typically came after {time}.", {
            time: duration(total.response.p50),
          }),
        )
      : DashNotes.lead(dash, t("no timed turns"));
    return [
      lead,
      DashPanel.grid(
        overTime(dash, turns, "firstResponse", t("First response"), t("From prompt to first step")),
        overTime(dash, turns, "seconds", t("Turn time"), t("Active time to the last step")),
        agents.length > 1 && sideBySide(dash, agents),
        total.turn.count > 0 && velocity(dash, turns, total),
      ),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "agents", label: t("Agents"), needs: ["turns"], draw });

  return { view };
})();
