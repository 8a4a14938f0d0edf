/* global DashCharts, DashEvidence, DashFacets, DashNotes, DashPage, DashPanel, DashRanking, DashSum, DashTimeline, DashUnits, Dom, Format, t, tn */
"use strict";

/** Tool calls by category, agent and time, how often they fail, and the skills in use. */
const DashTools = (() => {
  const LISTED_SKILLS = 8;
  const COMPARED_KINDS = 4;

  /** @type {() => Record<string, string>} */
  // prettier-ignore
  const categories = () => ({
    shell: t("Shell"), read: t("Read"), write: t("Write"), edit: t("Edit"), search: t("Search"),
    web: t("Web"), plan: t("Plan"), question: t("Question"), skill: t("Skill"),
    subagent: t("Subagent"), mcp: t("MCP"), other: t("Uncategorised"),
  });

  /** @typedef {ReturnType<typeof tally> & {label: string}} Tally */

  /** @param {Dash} dash @param {number[]} rows of the table of tools */
  function tally({ archive }, rows) {
    const { tools } = archive.tables;
    const [calls, failed, declined, unrecorded, seconds] = [
      tools.calls,
      tools.failed,
      tools.declined,
      tools.unrecorded,
      tools.seconds,
    ].map((column) => DashSum.column(column, rows));
    const rate = DashSum.failureRate({ calls, failed, unrecorded });
    return { rows, calls, failed, declined, seconds, rate };
  }

  /**
   * @template Key
   * @param {Dash} dash
   * @param {number[]} rows
   * @param {(row: number) => Key} keyOf
   * @param {(key: Key) => string} labelOf
   */
  function tallies(dash, rows, keyOf, labelOf) {
    const groups = [...Map.groupBy(rows, keyOf)].map(([key, part]) => ({
      ...{ key, label: labelOf(key) },
      ...tally(dash, part),
    }));
    return DashSum.ranked(groups, ({ calls }) => calls);
  }

  /** @type {(dash: Dash, title: string, rows: number[], counted?: "calls" | "failed") => void} */
  function list(dash, title, rows, counted = "calls") {
    const { tools: table, failures } = dash.archive.tables;
    const failuresOf = Map.groupBy(failures.session.keys(), (row) => failures.session[row]);
    /** @param {number} row gives the step of its first failure */
    function failedStep(row) {
      const [, kind] = table.tools[table.tool[row]];
      const found = failuresOf
        .get(table.session[row])
        ?.find((each) => failures.kind[each] === kind && failures.step[each] >= table.step[row]);
      return failures.step[found ?? -1] ?? table.step[row];
    }
    DashEvidence.ofRows(dash, title, {
      table,
      step: counted === "failed" ? failedStep : undefined,
      rows: rows.filter((row) => table[counted][row]),
      weigh: (part) => DashSum.column(table[counted], part),
      say: (n) => (counted === "calls" ? tn("{n} call", "{n} calls", n) : t("{n} failed", { n })),
    });
  }

  /** @type {(dash: Dash, name: string, isNarrow?: boolean) => DashColumn<Tally>[]} */
  function columns(dash, name, isNarrow = false) {
    const { count, percent, duration } = DashUnits;
    const lesser = { minor: true, csvOnly: isNarrow };
    /** @param {Tally} group */
    const failures = ({ label, rows, failed }) => {
      const onclick = () => list(dash, t("{name}: failed calls", { name: label }), rows, "failed");
      return failed
        ? Dom.el("button", { class: "link-button", onclick }, count.format(failed))
        : "0";
    };
    return [
      { label: name, value: (group) => group.label },
      { label: t("Calls"), unit: count, value: (group) => group.calls },
      {
        label: t("Failed"),
        unit: count,
        value: (group) => group.failed,
        cell: failures,
        ...lesser,
      },
      { label: t("Failure rate"), unit: percent, value: (group) => group.rate },
      { label: t("Declined"), unit: count, value: (group) => group.declined, ...lesser },
      { label: t("Run time"), unit: duration, value: (group) => group.seconds || null, ...lesser },
    ];
  }

  /** @type {(dash: Dash, kinds: Tally[]) => HTMLElement} */
  const categoryPanel = (dash, kinds) =>
    DashRanking.panel(dash, {
      ...{ id: "categories", title: t("Categories"), span: 4, rows: kinds },
      columns: columns(dash, t("Category"), true),
      aside: ({ failed, rate }) =>
        failed > 0 && t("{share} failed", { share: Format.percent(rate) }),
      colour: (kind) => DashFacets.colour(kinds.indexOf(kind)),
      pick: ({ label, rows }) => list(dash, label, rows),
    });

  /** @type {(dash: Dash, rows: number[], kinds: Tally[]) => DomChild} */
  function overTime(dash, rows, kinds) {
    const { tools } = dash.archive.tables;
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, tools, rows).map((part) => tally(dash, part));
    /** @param {number[]} chosen */
    const valuesOf = (chosen) =>
      DashTimeline.spread(axis, tools, chosen).map((part) => DashSum.column(tools.calls, part));
    const series = kinds.slice(0, DashFacets.COLOURED).map(({ label, rows }, rank) => ({
      ...{ label, colour: DashCharts.colour(rank) },
      values: valuesOf(rows),
    }));
    const rest = kinds.slice(DashFacets.COLOURED).flatMap((kind) => kind.rows);
    if (rest.length)
      series.push({ label: t("Other"), colour: DashCharts.OTHER, values: valuesOf(rest) });
    const isEmpty = (/** @type {number} */ i) => !parts[i].calls;
    return [
      DashTimeline.panel(dash, {
        ...{ id: "calls", title: t("Tool calls"), controls: axis.control },
        ...{ axis, series, unit: DashUnits.count, isEmpty },
        totals: parts.map(({ calls }) => calls),
        list: (i) => list(dash, axis.buckets[i].label, parts[i].rows),
      }),
      parts.some(({ failed }) => failed) &&
        DashTimeline.panel(dash, {
          ...{ id: "failure-rate", title: t("Failure rate"), height: 130, alwaysLists: true },
          note: t("Declined calls are not failures"),
          ...{ axis, unit: DashUnits.percent, isEmpty },
          series: [
            { label: t("Failure rate"), colour: "var(--bad)", values: parts.map((p) => p.rate) },
          ],
          list: (i) =>
            list(dash, axis.buckets[i].label, parts[i].rows, parts[i].failed ? "failed" : "calls"),
        }),
    ];
  }

  /** @type {(dash: Dash, rows: number[], kinds: (Tally & {key: string})[], span: number) => HTMLElement | null} */
  function byAgent(dash, rows, kinds, span) {
    const agentOf = dash.scope.valueOf("agent", dash.archive.tables.tools);
    const labelOf = (/** @type {string} */ agent) => DashFacets.label(dash, "agent", agent);
    const agents = tallies(dash, rows, agentOf, labelOf);
    if (agents.length < 2) return null;
    const { tools } = dash.archive.tables;
    /** @param {Tally} agent */
    const line = (agent) => {
      const parts = tallies(dash, agent.rows, (row) => tools.tools[tools.tool[row]][1], String);
      return { ...agent, byKind: new Map(parts.map((part) => [part.key, part])) };
    };
    /** @typedef {ReturnType<typeof line>} Line */
    /** @type {(label: string, of: (line: Line) => Tally | undefined, more?: object) => DashColumn<Line>[]} */
    const pair = (label, of, more) => [
      {
        ...{ label, unit: DashUnits.count, ...more },
        value: (row) => of(row)?.calls ?? null,
        cell(row) {
          const cell = of(row);
          const rate = Dom.el("span", { class: "caption dash-aside" }, Format.percent(cell?.rate));
          return cell && [Format.number(cell.calls), " ", rate];
        },
      },
      {
        ...{ label: `${label}, ${t("Failure rate")}`, unit: DashUnits.percent, csvOnly: true },
        value: (row) => of(row)?.rate ?? null,
      },
    ];
    return DashPanel.create(dash, {
      ...{ id: "tools-by-agent", title: t("By agent"), span },
      note: t("Calls, and the share that failed"),
      table: () => ({
        rows: agents.map(line),
        limit: LISTED_SKILLS,
        pick: ({ label, rows }) => list(dash, label, rows),
        columns: [
          { label: t("Agent"), value: (row) => row.label },
          ...kinds.flatMap(({ key, label }, rank) =>
            pair(label, (row) => row.byKind.get(key), {
              minor: true,
              csvOnly: rank >= COMPARED_KINDS,
            }),
          ),
          ...pair(t("All"), (row) => row),
        ],
      }),
    });
  }

  /** @type {(dash: Dash, rows: number[], span: number) => HTMLElement | null} */
  function skillPanel(dash, rows, span) {
    const table = dash.archive.tables.skills;
    if (!rows.length) return null;
    const groups = [...Map.groupBy(rows, (row) => table.name[row])].map(([name, part]) => ({
      ...{ name, rows: part },
      inferred: DashSum.column(table.inferred, part),
    }));
    return DashRanking.panel(dash, {
      ...{ id: "skills", title: t("Top skills"), span, limit: LISTED_SKILLS },
      note: t("A read of SKILL.md counts as an inferred use"),
      rows: DashSum.ranked(groups, (skill) => skill.rows.length),
      columns: [
        { label: t("Skill"), value: (skill) => skill.name },
        { label: t("Uses"), unit: DashUnits.count, value: (skill) => skill.rows.length },
        { label: t("Inferred"), unit: DashUnits.count, value: (skill) => skill.inferred },
      ],
      aside: ({ rows, inferred }) =>
        inferred > 0 && (inferred === rows.length ? t("inferred") : t("partly inferred")),
      pick: ({ name, rows }) =>
        DashEvidence.ofRows(dash, name, { table, rows, say: (n) => tn("{n} use", "{n} uses", n) }),
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { tools, skills } = dash.archive.tables;
    const rows = dash.scope.rowsOf(tools);
    if (!rows.length) {
      return DashNotes.lacking(dash, t("No tool calls"), t("These sessions called no tools."));
    }
    const names = categories();
    const total = { label: t("Total"), ...tally(dash, rows) };
    const kinds = tallies(
      dash,
      rows,
      (row) => tools.tools[tools.tool[row]][1],
      (kind) => names[kind] ?? kind,
    );
    const named = tallies(
      dash,
      rows,
      (row) => tools.tool[row],
      (tool) => tools.tools[tool][0],
    );
    const [name, ...figures] = columns(dash, t("Tool"));
    /** @type {DashColumn<{key?: number}>} */
    const category = {
      ...{ label: t("Category"), minor: true },
      value: ({ key }) => (key === undefined ? null : names[tools.tools[key][1]]),
    };
    const skillRows = dash.scope.rowsOf(skills);
    const agents = byAgent(dash, rows, kinds, skillRows.length ? 7 : 12);
    const href = DashPage.url(dash.state.params, "health.html#view=problems");
    return [
      DashNotes.lead(
        dash,
        tn("{n} tool call", "{n} tool calls", total.calls),
        t("{category} was {share}.", {
          category: kinds[0].label,
          share: Format.percent(kinds[0].calls / total.calls),
        }),
        total.failed
          ? [
              t("{share} failed:", { share: Format.percent(total.rate) }),
              " ",
              Dom.el("a", { href }, t("see what keeps going wrong")),
              ".",
            ]
          : total.rate !== null && t("None failed."),
      ),
      DashPanel.grid(
        DashPanel.column(8, overTime(dash, rows, kinds)),
        categoryPanel(dash, kinds),
        DashPanel.create(dash, {
          ...{ id: "tools", title: t("Tools") },
          table: () => ({
            ...{ rows: named, total, limit: 10, columns: [name, category, ...figures] },
            pick: (tool) => list(dash, tool.label, tool.rows),
          }),
        }),
        agents,
        skillPanel(dash, skillRows, agents ? 5 : 12),
      ),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({
    id: "tools",
    label: t("Tools"),
    needs: ["tools", "skills", "failures"],
    draw,
  });

  return { view };
})();
