/* global DashCharts, DashEvidence, DashNotes, DashPanel, DashRanking, DashSum, DashTimeline, DashUnits, Days, Dom, Format, Labels, ListControls, Widgets, t, tn */
"use strict";

/** What keeps going wrong: failures grouped across sessions, reworked files and declined calls. */
const DashProblems = (() => {
  const FIRST_PROBLEMS = 12;
  const EXAMPLES = 5;
  const LISTED = 7;
  const SPARK_COLUMNS = 16;

  /** @typedef {ReturnType<typeof problemsOf>[number]} Problem */

  /** @param {Dash} dash @param {number[]} rows of the table of failures */
  function problemsOf({ archive }, rows) {
    const table = archive.tables.failures;
    const [allSeconds, allCost] = [table.seconds, table.cost].map((c) => DashSum.known(c, rows));
    return [...Map.groupBy(rows, (row) => table.problem[row])].map(([index, part]) => {
      const [command, error] = table.problems[index];
      const [seconds, cost] = [table.seconds, table.cost].map((c) => DashSum.known(c, part));
      return {
        ...{ command, error, rows: part, seconds, cost },
        sessions: new Set(part.map((row) => archive.slots.top[table.session[row]])).size,
        recovered: DashSum.column(table.recovered, part),
        // Time and money have no common unit, so each counts by its share of all failures'.
        toll: (DashSum.ratio(seconds, allSeconds) ?? 0) + (DashSum.ratio(cost, allCost) ?? 0),
      };
    });
  }

  /** @type {(dash: Dash, rows: number[]) => DashEntry[]} the latest first */
  function examples({ archive }, rows) {
    const table = archive.tables.failures;
    return DashSum.ranked(rows, (row) => table.hour[row]).map((row) => ({
      session: table.session[row],
      step: table.step[row],
      value: table.recovered[row] && Widgets.badge(t("Put right"), "green"),
      detail: table.example[row] && Dom.el("code", null, table.example[row]),
    }));
  }

  /** @type {(dash: Dash, axis: DashAxis, problem: Problem) => HTMLElement} */
  function problemRow(dash, axis, problem) {
    const { el } = Dom;
    const { command, error, rows, sessions, recovered, seconds, cost } = problem;
    const { hour } = dash.archive.tables.failures;
    const counts = DashTimeline.spread(axis, { hour }, rows).map((part) => part.length);
    const merged = Math.ceil(counts.length / SPARK_COLUMNS) || 1;
    const trend = Array.from({ length: Math.ceil(counts.length / merged) }, (_, i) =>
      counts.slice(i * merged, (i + 1) * merged).reduce((sum, count) => sum + count),
    );
    const [latest] = DashSum.ranked(rows, (row) => hour[row]);
    const last = hour[latest] === null ? null : Days.label(Days.ofHour(hour[latest]));
    const facts = [
      `${tn("Once", "{n} times", rows.length)} ${tn("in {n} session", "in {n} sessions", sessions)}`,
      recovered > 0 && t("{n} put right", { n: recovered }),
      last && t("last on {date}", { date: last }),
    ];
    const body = el("div", { class: "dash-examples" });
    const details = el(
      "details",
      { class: "dash-problem" },
      el(
        "summary",
        null,
        el(
          "span",
          { class: "dash-what" },
          el("code", null, el("b", null, command), " ", error || t("(no message)")),
          el("span", { class: "caption" }, facts.filter(Boolean).join(" · ")),
        ),
        DashCharts.spark(
          trend,
          t("Failures over the period: {counts}", { counts: trend.join(", ") }),
        ),
        el("span", { class: "numeric", title: t("Time lost") }, Format.duration(seconds)),
        el("span", { class: "numeric", title: t("Cost") }, Format.money(cost)),
      ),
      body,
    );
    details.ontoggle = () => {
      const entries = examples(dash, rows);
      const onclick = () => DashEvidence.open(dash, command, entries);
      Dom.fill(
        body,
        DashEvidence.list(dash, entries.slice(0, EXAMPLES)),
        rows.length > EXAMPLES &&
          el(
            "button",
            { class: "link-button dash-rest", onclick },
            t("All {n}", { n: rows.length }),
          ),
      );
    };
    return details;
  }

  /** @type {(dash: Dash, problems: Problem[]) => HTMLElement} */
  function problemPanel(dash, problems) {
    const { state } = dash;
    const { count, duration, money } = DashUnits;
    /** @type {Record<string, [string, (problem: Problem) => number | null]>} */
    const orders = {
      toll: [t("Time and money"), (problem) => problem.toll],
      time: [t("Time"), (problem) => problem.seconds],
      cost: [t("Money"), (problem) => problem.cost],
      count: [t("Times"), (problem) => problem.rows.length],
      sessions: [t("Sessions"), (problem) => problem.sessions],
    };
    const order = DashPanel.choice(state, {
      ...{ name: "rank", label: t("Rank by"), menu: true },
      choices: Object.entries(orders).map(([name, [label]]) => [name, label]),
    });
    const repeated = problems.filter(({ rows }) => rows.length > 1);
    const isMixed = repeated.length > 0 && repeated.length < problems.length;
    /** @type {[string, string][]} */
    const choices = [
      ["repeated", t("Repeated")],
      ["all", t("All")],
    ];
    const which = DashPanel.choice(state, { name: "failures", label: t("Failures"), choices });
    const shown = isMixed && which.value === "repeated" ? repeated : problems;
    const commonest = DashSum.ranked(shown, ({ rows }) => rows.length);
    const ranked = DashSum.ranked(commonest, orders[order.value][1]);
    const axis = DashTimeline.axis(dash);
    return DashPanel.create(dash, {
      ...{ id: "failures", title: t("Failures"), span: 8 },
      note: t("With the time and money spent until the agent was past them"),
      controls: [isMixed && which.control, order.control],
      chart: () =>
        ListControls.revealing(ranked, FIRST_PROBLEMS, (problem) =>
          problemRow(dash, axis, problem),
        ),
      table: () => ({
        rows: ranked,
        pick: ({ command, rows }) => DashEvidence.open(dash, command, examples(dash, rows)),
        columns: [
          { label: t("Command"), value: (problem) => problem.command },
          { label: t("Error"), value: (problem) => problem.error, minor: true },
          { label: t("Times"), unit: count, value: (problem) => problem.rows.length },
          { label: t("Sessions"), unit: count, value: (problem) => problem.sessions, minor: true },
          { label: t("Put right"), unit: count, value: (p) => p.recovered, csvOnly: true },
          { label: t("Time lost"), unit: duration, value: (p) => p.seconds, minor: true },
          { label: t("Cost"), unit: money, value: (problem) => problem.cost, minor: true },
        ],
      }),
    });
  }

  /** @type {(dash: Dash, rows: number[]) => DomChild} */
  function overTime(dash, rows) {
    const table = dash.archive.tables.failures;
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, table, rows);
    const recovered = parts.map((part) => DashSum.column(table.recovered, part));
    const totals = parts.map((part) => part.length);
    return DashTimeline.panel(dash, {
      ...{ id: "failures-over-time", title: t("Failed calls"), controls: axis.control },
      ...{ axis, totals, unit: DashUnits.count, height: 150 },
      series: [
        {
          label: t("Not put right"),
          colour: "var(--bad)",
          values: totals.map((n, i) => n - recovered[i]),
        },
        { label: t("Put right"), colour: DashCharts.OTHER, values: recovered },
      ],
      isEmpty: (i) => !totals[i],
      list: (i) => DashEvidence.open(dash, axis.buckets[i].label, examples(dash, parts[i])),
    });
  }

  /** @type {(dash: Dash, span: number) => HTMLElement | null} */
  function reworked(dash, span) {
    const table = dash.archive.tables.changes;
    const projectOf = dash.scope.valueOf("project", table);
    const rows = dash.scope.rowsOf(table);
    const suspects = new Set(
      rows.filter((row) => table.reworks[row]).map((row) => table.path[row]),
    );
    const groups = Map.groupBy(
      rows.filter((row) => suspects.has(table.path[row])),
      (row) => `${table.path[row]} ${projectOf(row)}`,
    );
    const files = [...groups.values()].map((part) => ({
      path: table.paths[table.path[part[0]]],
      project: Labels.project(projectOf(part[0])),
      rows: part.filter((row) => table.reworks[row]),
      reworks: DashSum.column(table.reworks, part),
      edits: DashSum.column(table.edits, part),
    }));
    const ranked = DashSum.ranked(
      files.filter(({ reworks }) => reworks),
      ({ reworks }) => reworks,
    );
    if (!ranked.length) return null;
    return DashRanking.panel(dash, {
      ...{ id: "reworked", title: t("Most reworked files"), span, rows: ranked, limit: LISTED },
      note: t("Edits that undid one, or followed a failure"),
      columns: [
        { label: t("File"), value: (file) => file.path, cell: (file) => Widgets.path(file.path) },
        { label: t("Reworks"), unit: DashUnits.count, value: (file) => file.reworks },
        { label: t("Edits"), unit: DashUnits.count, value: (file) => file.edits },
        { label: t("Project"), value: (file) => file.project, csvOnly: true },
      ],
      aside: (file) => tn("of {n} edit", "of {n} edits", file.edits),
      action: t("Click to see the steps"),
      pick: ({ path, rows }) =>
        DashEvidence.ofRows(dash, path, {
          ...{ table, rows },
          weigh: (part) => DashSum.column(table.reworks, part),
          say: (n) => tn("{n} rework", "{n} reworks", n),
        }),
    });
  }

  /** @type {(dash: Dash, span: number) => HTMLElement | null} */
  function declined(dash, span) {
    const table = dash.archive.tables.declines;
    const groups = Map.groupBy(dash.scope.rowsOf(table), (row) => table.command[row]);
    const ranked = DashSum.ranked(groups, ([, rows]) => rows.length);
    if (!ranked.length) return null;
    /** @param {[string, number[]]} group */
    function pick([command, rows]) {
      const entries = rows.map((row) => ({
        session: table.session[row],
        step: table.step[row],
        detail: [
          Dom.el("code", null, table.target[row] || command),
          table.feedback[row] && ` · “${table.feedback[row]}”`,
        ],
      }));
      DashEvidence.open(dash, t("Declined: {command}", { command }), entries);
    }
    /** @param {number[]} rows */
    const sessionsOf = (rows) =>
      new Set(rows.map((row) => dash.scope.topOf(table.session[row]))).size;
    return DashRanking.panel(dash, {
      ...{ id: "declined", title: t("Most often declined"), span, rows: ranked, limit: LISTED },
      note: t("By you or by a permission rule"),
      columns: [
        { label: t("Call"), value: ([call]) => call, cell: ([call]) => Dom.el("code", null, call) },
        { label: t("Declined"), unit: DashUnits.count, value: ([, rows]) => rows.length },
        { label: t("Sessions"), unit: DashUnits.count, value: ([, rows]) => sessionsOf(rows) },
      ],
      aside: ([, rows]) => tn("{n} session", "{n} sessions", sessionsOf(rows)),
      colour: () => "var(--fair)",
      action: t("Click to see the steps"),
      pick,
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const table = dash.archive.tables.failures;
    const rows = dash.scope.rowsOf(table);
    const sides = [reworked(dash, 6), declined(dash, 6)].filter(Boolean);
    if (!rows.length) {
      return sides.length
        ? [DashNotes.lead(dash, t("no call failed")), DashPanel.grid(sides)]
        : DashNotes.lacking(
            dash,
            t("Nothing went wrong"),
            t("No call failed or was declined in these sessions."),
          );
    }
    const problems = problemsOf(dash, rows);
    const [seconds, cost] = [table.seconds, table.cost].map((column) =>
      DashSum.known(column, rows),
    );
    const spent = [
      seconds !== null && Format.duration(seconds),
      cost !== null && t("about {cost}", { cost: Format.money(cost) }),
    ].filter(Boolean);
    const repeats = problems.filter((problem) => problem.rows.length > 1).length;
    return [
      DashNotes.lead(
        dash,
        tn("{n} failed call", "{n} failed calls", rows.length),
        spent.length > 0 && t("Getting past them took {spent}.", { spent: spent.join(t(" and ")) }),
        repeats
          ? tn(
              "{n} problem came up more than once.",
              "{n} problems came up more than once.",
              repeats,
            )
          : t("None came up twice."),
      ),
      DashPanel.grid(
        problemPanel(dash, problems),
        sides.length > 0 && DashPanel.column(4, sides),
        overTime(dash, rows),
      ),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({
    ...{ id: "problems", label: t("What keeps going wrong"), draw },
    needs: ["failures", "changes", "declines"],
  });

  return { view };
})();
