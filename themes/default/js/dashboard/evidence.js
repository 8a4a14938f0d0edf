/* global DashPeriods, DashScopes, DashSum, Dialog, Dom, Format, Labels, ListControls, ListWords, Site, Widgets, t */
"use strict";

/** From a number to the sessions behind it. */
const DashEvidence = (() => {
  // Browsers refuse much longer addresses.
  const MOST_KEYS = 10_000;
  const FIRST_ENTRIES = 50;

  /** @type {(dash: Dash, entry: DashEntry) => HTMLElement} */
  function row({ archive }, { session: index, step, value, detail }) {
    const { el } = Dom;
    const session = archive.sessions[index];
    const facts = [
      session.parent && t("Subagent"),
      Labels.project(session.project),
      session.endedAt !== null && Format.date(session.endedAt),
    ];
    return el(
      "div",
      { class: "dash-session" },
      el(
        "a",
        {
          class: "truncate",
          href: Site.sessionUrl(session.key, step || null),
          title: session.title,
        },
        session.title,
      ),
      el("span", { class: "numeric" }, value),
      el(
        "span",
        { class: "caption" },
        facts.filter(Boolean).join(" · "),
        detail && [" · ", detail],
      ),
    );
  }

  /** @type {(dash: Dash, entries: DashEntry[]) => HTMLElement} */
  const list = (dash, entries) =>
    Dom.el(
      "div",
      { class: "dash-sessions" },
      entries.map((entry) => row(dash, entry)),
    );

  /** @type {(dash: Dash, sessions: number[], more?: Record<string, string>) => string} */
  function keysUrl({ archive }, sessions, more) {
    const keys = [...new Set(sessions)].map((session) => archive.sessions[session].key);
    return Site.url(`sessions.html#${new URLSearchParams({ ...more, keys: keys.join(",") })}`);
  }

  /**
   * The session list, with the sessions that the page counts.
   * @param {Dash} dash
   * @param {Record<string, string>} [more] further parameters of the list
   */
  function listUrl(dash, more = {}) {
    const { archive, scope, state } = dash;
    // The list knows which models a session used, but not on which days.
    if (DashScopes.filtersModels(state.params)) {
      const sessions = DashSum.sessionsIn(archive, scope.rows);
      if (sessions.length && sessions.length <= MOST_KEYS) return keysUrl(dash, sessions, more);
    }
    const params = DashScopes.only(state.params, DashScopes.FILTERS);
    DashPeriods.writeEnds(params, scope.period);
    for (const [name, value] of Object.entries(more)) params.set(name, value);
    return Site.url(`sessions.html#${params}`);
  }

  /** @type {(dash: Dash, title: string, entries: DashEntry[]) => void} */
  function open(dash, title, entries) {
    const { el } = Dom;
    const sessions = [...new Set(entries.map((entry) => entry.session))];
    const subagents = sessions.filter((session) => dash.archive.sessions[session].parent).length;
    const rows = ListControls.revealing(entries, FIRST_ENTRIES, (entry) => row(dash, entry));
    Dialog.open({
      title,
      class: "wide dash-evidence",
      body: entries.length
        ? el("div", { class: "dash-sessions" }, rows)
        : el("p", { class: "muted" }, t("No session has any.")),
      footer: [
        el(
          "span",
          { class: "muted" },
          ListWords.countLabel({ sessions: sessions.length - subagents, subagents }),
        ),
        sessions.length > 0 &&
          sessions.length <= MOST_KEYS &&
          el(
            "a",
            { class: "button", href: keysUrl(dash, sessions) },
            t("Open in the session list"),
          ),
      ],
    });
  }

  /**
   * List the sessions of these slots, those that add most to the measure first.
   * @type {(dash: Dash, title: string, rows: number[], measure: DashMeasure) => void}
   */
  function ofSlots(dash, title, rows, { of, unit }) {
    const { slots } = dash.archive;
    const families = DashSum.ranked(DashSum.byFamily(dash.archive, rows), ({ sums }) => of(sums));
    const entries = families.map(({ key, sums }) => {
      const own = sums.rows.find((row) => slots.session[row] === key);
      return { session: key, step: slots.step[own ?? -1], value: unit.format(of(sums)) };
    });
    open(dash, title, entries);
  }

  /**
   * List the sessions that these rows of a table belong to, each linked to its first row's step.
   * @param {Dash} dash
   * @param {string} title
   * @param {{table: DashRows, rows: number[], weigh?: (rows: number[]) => number,
   *   say: (weight: number) => string, step?: (row: number) => number}} found
   */
  function ofRows(dash, title, { table, rows, weigh = (part) => part.length, say, step }) {
    const groups = Map.groupBy(rows, (row) => table.session[row]);
    const entries = DashSum.ranked(groups, ([, part]) => weigh(part)).map(([session, part]) => ({
      session,
      step: step?.(part[0]) ?? table.step[part[0]],
      value: say(weigh(part)),
    }));
    open(dash, title, entries);
  }

  /** @type {(dash: Dash, session: number) => DashEntry} with its grade, and why it has it */
  function graded({ archive }, session) {
    const { grade, verdict } = archive.sessions[session];
    return { session, value: Widgets.grade(grade), detail: verdict };
  }

  /** @type {(dash: Dash, sessions: number[]) => number[]} */
  const worstFirst = ({ archive }, sessions) =>
    DashSum.ranked(sessions, (session) => -(archive.sessions[session].score ?? 101));

  /** @type {(dash: Dash, title: string, sessions: number[]) => void} */
  const ofHealth = (dash, title, sessions) =>
    open(
      dash,
      title,
      worstFirst(dash, sessions).map((session) => graded(dash, session)),
    );

  /**
   * The columns that name a session in a table.
   * @template Row
   * @param {Dash} dash
   * @param {(row: Row) => number} indexOf
   * @returns {DashColumn<Row>[]}
   */
  function columns({ archive }, indexOf) {
    const of = (/** @type {Row} */ row) => archive.sessions[indexOf(row)];
    return [
      {
        label: t("Session"),
        value: (row) => of(row).title,
        cell: (row) => Dom.el("a", { href: Site.sessionUrl(of(row).key) }, of(row).title),
      },
      { label: t("Key"), value: (row) => of(row).key, csvOnly: true },
      { label: t("Project"), value: (row) => Labels.project(of(row).project), minor: true },
    ];
  }

  return { list, listUrl, open, ofSlots, ofRows, ofHealth, graded, worstFirst, columns };
})();
