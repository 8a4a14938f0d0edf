/* global DashCharts, DashEvidence, DashFacets, DashNotes, DashPage, DashPanel, DashRanking, DashSum, DashTimeline, DashUnits, Dom, Format, Labels, ListWords, Widgets, t, tn */
"use strict";

/** Grades and outcomes, rolled up by time, agent and project. Subagents are left out. */
const DashHealth = (() => {
  /** @type {Record<string, string>} */
  const OUTCOME_COLOURS = {
    completed: "var(--good)",
    interrupted: "var(--fair)",
    abandoned: "var(--poor)",
    errored: "var(--bad)",
  };

  /** @param {string} grade */
  const gradeColour = (grade) => (grade ? `var(--grade-${grade})` : DashCharts.OTHER);
  const grades = () => [...ListWords.fixedValues("grade").keys()];

  /** @param {Dash} dash @param {number[]} rows the last selected slot of each session */
  function rollUp({ archive }, rows) {
    const sessions = rows.map((row) => archive.slots.session[row]);
    const of = (/** @type {number} */ session) => archive.sessions[session];
    const byGrade = Map.groupBy(sessions, (session) => of(session).grade ?? "");
    const byOutcome = Map.groupBy(sessions, (session) => of(session).outcome);
    const scores = sessions.map((session) => of(session).score);
    const judged = sessions.length - (byOutcome.get("unknown")?.length ?? 0);
    const graded = sessions.length - (byGrade.get("")?.length ?? 0);
    return {
      ...{ sessions, byGrade, byOutcome, judged, graded },
      score: DashSum.ratio(DashSum.column(scores, [...scores.keys()]), graded),
      completed: DashSum.ratio(byOutcome.get("completed")?.length ?? 0, judged),
      toLookAt: sessions.filter((session) => of(session).needsALook).length,
    };
  }
  /** @typedef {ReturnType<typeof rollUp>} RollUp */

  /** @type {(dash: Dash, all: RollUp) => HTMLElement} */
  function tiles(dash, all) {
    const total = DashSum.of(dash.archive, dash.scope.rows);
    const [failed, calls] = [total.failed, total.calls - total.unrecorded];
    return Dom.el(
      "div",
      { class: "tiles" },
      Widgets.tile(
        t("Mean score"),
        Format.number(all.score),
        tn("of 100, for {n} graded session", "of 100, over {n} graded sessions", all.graded),
        DashEvidence.listUrl(dash, { sort: "grade" }),
      ),
      Widgets.tile(
        t("Completed"),
        Format.percent(all.completed),
        t("of {n} with a known outcome", { n: all.judged }),
        DashEvidence.listUrl(dash, { outcome: "completed" }),
      ),
      DashNotes.lookTile(dash, all.sessions),
      Widgets.tile(
        t("Failed calls"),
        Format.percent(DashSum.failureRate(total)),
        calls ? t("{failed} of {calls}", { failed, calls }) : t("No results recorded"),
        DashPage.url(dash.state.params, "health.html#view=problems"),
      ),
    );
  }

  /** @type {(dash: Dash, rows: number[], all: RollUp) => DomChild} */
  function overTime(dash, rows, all) {
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, dash.archive.slots, rows).map((part) =>
      rollUp(dash, part),
    );
    const series = grades()
      .filter((grade) => all.byGrade.has(grade))
      .map((grade) => ({
        label: Labels.grade(grade),
        colour: gradeColour(grade),
        values: parts.map(({ byGrade }) => byGrade.get(grade)?.length ?? 0),
      }));
    return DashTimeline.panel(dash, {
      ...{ id: "grades-over-time", title: t("Grades over time"), span: 8, controls: axis.control },
      note: t("A session counts when it was last active"),
      ...{ axis, series, unit: DashUnits.count },
      totals: parts.map(({ sessions }) => sessions.length),
      extra: {
        ...{ label: t("Mean score"), unit: DashUnits.count },
        values: parts.map(({ score }) => score),
      },
      isEmpty: (i) => !parts[i].sessions.length,
      list: (i) => DashEvidence.ofHealth(dash, axis.buckets[i].label, parts[i].sessions),
    });
  }

  /**
   * @param {Dash} dash
   * @param {{id: string, title: string, name: string, total: number, more?: DashColumn<any>[],
   *   groups: {label: string, colour: string, sessions: number[]}[]}} options
   */
  const shares = (dash, { id, title, name, total, groups, more = [] }) =>
    DashRanking.panel(dash, {
      ...{ id, title, rows: groups.filter(({ sessions }) => sessions.length) },
      columns: [
        { label: name, value: (group) => group.label },
        { label: t("Sessions"), unit: DashUnits.count, value: (group) => group.sessions.length },
        ...more,
      ],
      aside: ({ sessions }) => Format.percent(sessions.length / total),
      colour: (group) => group.colour,
      pick: ({ label, sessions }) => DashEvidence.ofHealth(dash, label, sessions),
    });

  /** @type {(dash: Dash, all: RollUp) => DomChild} */
  function distributions(dash, { sessions, byGrade, byOutcome }) {
    const { confidence } = dash.archive.tables.penalties;
    return [
      shares(dash, {
        ...{ id: "grades", title: t("Grades"), name: t("Grade"), total: sessions.length },
        groups: grades().map((grade) => ({
          ...{ label: Labels.grade(grade), colour: gradeColour(grade) },
          sessions: byGrade.get(grade) ?? [],
        })),
      }),
      shares(dash, {
        ...{ id: "outcomes", title: t("Outcomes"), name: t("Outcome"), total: sessions.length },
        groups: Object.entries(Labels.outcome()).map(([outcome, label]) => ({
          ...{ label, colour: OUTCOME_COLOURS[outcome] ?? DashCharts.OTHER },
          sessions: byOutcome.get(outcome) ?? [],
        })),
        more: [
          {
            ...{ label: t("With high confidence"), unit: DashUnits.count, minor: true },
            value: (/** @type {{sessions: number[]}} */ group) =>
              group.sessions.filter((session) => confidence[session] === "high").length,
          },
        ],
      }),
    ];
  }

  /** @type {(dash: Dash, sessions: number[], span: number) => HTMLElement | null} */
  function penalties(dash, sessions, span) {
    const table = dash.archive.tables.penalties;
    const counted = new Set(sessions);
    const rows = [...table.session.keys()].filter((row) => counted.has(table.session[row]));
    const kinds = [...Map.groupBy(rows, (row) => table.kind[row])].map(([kind, part]) => ({
      ...{ label: table.labels[kind] ?? kind, rows: part },
      points: DashSum.column(table.points, part),
    }));
    if (!kinds.length) return null;
    /** @param {(typeof kinds)[number]} kind */
    function pick({ label, rows }) {
      const entries = DashSum.ranked(rows, (row) => table.points[row]).map((row) => ({
        session: table.session[row],
        step: table.step[row],
        value: `−${table.points[row]}`,
        detail: table.evidence[row],
      }));
      DashEvidence.open(dash, label, entries);
    }
    return DashRanking.panel(dash, {
      ...{ id: "penalties", title: t("What cost points"), span, pick },
      rows: DashSum.ranked(kinds, ({ points }) => points),
      columns: [
        { label: t("Penalty"), value: (kind) => kind.label },
        { label: t("Points lost"), unit: DashUnits.count, value: (kind) => kind.points },
        { label: t("Sessions"), unit: DashUnits.count, value: (kind) => kind.rows.length },
        {
          ...{ label: t("Per session affected"), unit: DashUnits.decimal, csvOnly: true },
          value: (kind) => kind.points / kind.rows.length,
        },
      ],
      aside: (kind) => tn("{n} session", "{n} sessions", kind.rows.length),
      action: t("Click to see the steps"),
    });
  }

  /** @param {RollUp} group */
  function gradeStrip({ byGrade }) {
    const parts = grades().flatMap((grade) => {
      const count = byGrade.get(grade)?.length;
      return count ? { text: `${Labels.grade(grade)}: ${Format.number(count)}`, grade, count } : [];
    });
    const label = parts.map(({ text }) => text).join(", ");
    return Dom.el(
      "span",
      { class: "dash-strip", role: "img", "aria-label": label, title: label },
      parts.map(({ grade, count }) =>
        Dom.el("i", { style: `flex:${count};background:${gradeColour(grade)}` }),
      ),
    );
  }

  /** @type {(dash: Dash, rows: number[], facet: DashFacet, title: string, note?: string) => DomChild} */
  function byFacet(dash, rows, facet, title, note) {
    if (!DashFacets.varies(dash, facet)) return null;
    const { count, percent } = DashUnits;
    const groups = [...Map.groupBy(rows, dash.scope.valueOf(facet))].map(([key, part]) => ({
      ...{ key, label: DashFacets.label(dash, facet, key) },
      ...rollUp(dash, part),
    }));
    /** @type {DashColumn<(typeof groups)[number]>[]} */
    const columns = [
      { label: ListWords.names()[facet], value: (group) => group.label },
      { label: t("Grades"), value: () => null, cell: gradeStrip, screenOnly: true, minor: true },
      { label: t("Sessions"), unit: count, value: (group) => group.sessions.length, minor: true },
      { label: t("Completed"), unit: percent, value: (group) => group.completed, minor: true },
      { label: t("Need a look"), unit: count, value: (group) => group.toLookAt, minor: true },
      { label: t("Mean score"), unit: count, value: (group) => group.score },
      ...grades().map((grade) => ({
        ...{ label: Labels.grade(grade), unit: count, csvOnly: true },
        value: (/** @type {RollUp} */ { byGrade }) => byGrade.get(grade)?.length ?? 0,
      })),
    ];
    return DashPanel.create(dash, {
      ...{ id: `health-by-${facet}`, title, note },
      table: () => ({
        ...{ rows: DashSum.ranked(groups, ({ sessions }) => sessions.length), columns, limit: 8 },
        pick: ({ label, sessions }) => DashEvidence.ofHealth(dash, label, sessions),
      }),
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const rows = DashSum.lastSlots(dash.archive, dash.scope.rows);
    if (!rows.length) {
      const why = t("Only subagents match, and health is rolled up for sessions.");
      return DashNotes.lacking(dash, t("No sessions to grade"), why);
    }
    const all = rollUp(dash, rows);
    const answer = tn(
      "{done} of {n} session completed",
      "{done} of {n} sessions completed",
      rows.length,
      { done: all.byOutcome.get("completed")?.length ?? 0 },
    );
    const lost = penalties(dash, all.sessions, all.toLookAt ? 5 : 12);
    return [
      DashNotes.lead(
        dash,
        answer,
        all.toLookAt
          ? tn("{n} needs a look.", "{n} need a look.", all.toLookAt)
          : t("None needs a look."),
      ),
      tiles(dash, all),
      DashPanel.grid(
        overTime(dash, rows, all),
        DashPanel.column(4, distributions(dash, all)),
        DashNotes.lookPanel(dash, all.sessions, { span: lost ? 7 : 12, count: 6 }),
        lost,
        byFacet(dash, rows, "project", t("By project")),
        byFacet(
          dash,
          rows,
          "agent",
          t("By agent"),
          t("An agent that logs less has less to lose points for"),
        ),
      ),
      Dom.el(
        "p",
        { class: "caption" },
        t(
          "A score says how smoothly a whole session ran, going by its log. It does not say whether the work was right.",
        ),
      ),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "grades", label: t("Grades"), needs: ["penalties"], draw });

  return { view };
})();
