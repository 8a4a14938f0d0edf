/* global DashEvidence, DashFacets, DashFilterBar, DashPage, DashPanel, DashPeriods, DashSum, DashUnits, Dom, Format, Widgets, t, tn */
"use strict";

/** Sentences and tiles that more than one view has. */
const DashNotes = (() => {
  /** @type {(dash: Dash, answer: string, ...more: DomChild[]) => HTMLElement} */
  const lead = ({ scope }, answer, ...more) =>
    DashPanel.lead(
      t("{period}: {answer}.", { period: DashPeriods.label(scope.period), answer }),
      ...more,
    );

  /**
   * Which project and which model had most of a measure.
   * @type {(dash: Dash, measure: DashMeasure, total: DashSums) => string | null}
   */
  function leaders(dash, { of }, total) {
    if (!of(total)) return null;
    const [project, model] = /** @type {const} */ (["project", "model"]).map((facet) => {
      const [first, second] = DashFacets.ranked(dash, facet, of);
      if (!first) return null;
      const share = Format.percent(DashSum.ratio(of(first.sums), of(total)));
      return { name: first.label, share, isAlone: !second || !of(second.sums) };
    });
    if (!project || !model) return null;
    const values = {
      ...{ project: project.name, projectShare: project.share },
      ...{ model: model.name, modelShare: model.share },
    };
    if (project.isAlone && model.isAlone) return t("All of it was {project}, on {model}.", values);
    if (project.isAlone) return t("All of it was {project}; {model} was {modelShare}.", values);
    if (model.isAlone) return t("{project} was {projectShare}, all on {model}.", values);
    return t("{project} was {projectShare}; the top model, {model}, was {modelShare}.", values);
  }

  /** @type {(dash: Dash, total: DashSums) => HTMLElement} */
  function costLead(dash, total) {
    const { cost, sessions } = DashUnits.measures();
    const { kind } = dash.scope.period;
    const href = DashPage.url(dash.state.params, "digests.html");
    const digest =
      (kind === "day" || kind === "week") && Dom.el("a", { href }, t("Read the digest"));
    if (total.cost === null) {
      const count = tn("{n} session", "{n} sessions", total.sessions);
      return lead(dash, count, leaders(dash, sessions, total), digest);
    }
    const amount = t("about {cost}", { cost: Format.money(total.cost) });
    return lead(dash, amount, leaders(dash, cost, total), digest);
  }

  /** @type {(dash: Dash, total: DashSums, href: string) => HTMLElement} */
  function costTile({ archive }, total, href) {
    const { length } = DashSum.unpriced(archive, total.rows);
    const note = length
      ? tn("{n} model unpriced", "{n} models unpriced", length)
      : total.cost === null
        ? t("Not recorded by this agent")
        : t("API-equivalent estimate");
    return Widgets.tile(t("Cost"), Format.money(total.cost), note, href);
  }

  /** @type {(dash: Dash, sessions: number[]) => number[]} */
  const needingALook = ({ archive }, sessions) =>
    sessions.filter((session) => archive.sessions[session].needsALook);

  /** @type {(dash: Dash, sessions: number[]) => HTMLElement} */
  function lookTile(dash, sessions) {
    const { length } = needingALook(dash, sessions);
    const href = length ? DashEvidence.listUrl(dash, { "needs-look": "only" }) : undefined;
    const note = t("Below a B, or full of complaints");
    return Widgets.tile(t("Need a look"), Format.number(length), note, href);
  }

  /**
   * @param {Dash} dash
   * @param {number[]} sessions
   * @param {{span: number, count: number}} options
   */
  function lookPanel(dash, sessions, { span, count }) {
    const worst = DashEvidence.worstFirst(dash, needingALook(dash, sessions));
    const of = (/** @type {number} */ session) => dash.archive.sessions[session];
    if (!worst.length) return null;
    const href = DashEvidence.listUrl(dash, { "needs-look": "only", sort: "grade" });
    return DashPanel.create(dash, {
      ...{ id: "needs-a-look", title: t("Needs a look"), span },
      chart: () =>
        DashEvidence.list(
          dash,
          worst.slice(0, count).map((session) => DashEvidence.graded(dash, session)),
        ),
      table: () => ({
        rows: worst,
        columns: [
          ...DashEvidence.columns(dash, (session) => session),
          { label: t("Grade"), value: (session) => of(session).grade },
          { label: t("Score"), unit: DashUnits.count, value: (session) => of(session).score },
          { label: t("Why"), value: (session) => of(session).verdict, csvOnly: true },
        ],
      }),
      footer: worst.length > count && Dom.el("a", { href }, t("All {n}", { n: worst.length })),
    });
  }

  /**
   * A row of figures that is lighter than tiles.
   * @param {[label: string, value: string, note?: string | false][]} items
   */
  const figures = (items) =>
    Dom.el(
      "dl",
      { class: "dash-figures" },
      items.map(([label, value, note]) =>
        Dom.el(
          "div",
          null,
          Dom.el("dt", null, label),
          Dom.el("dd", null, value),
          note && Dom.el("dd", { class: "caption" }, note),
        ),
      ),
    );

  /** @param {Dash} dash says so if rows without a time were left out of the charts */
  function undated({ archive, scope }) {
    const rows = scope.rows.filter((row) => archive.slots.hour[row] === null);
    const count = DashSum.sessionsIn(archive, rows).length;
    const text = tn(
      "{n} session has no dates in its log. It is in the totals, but in no chart over time.",
      "{n} sessions have no dates in their logs. They are in the totals, but in no chart over time.",
      count,
    );
    return count > 0 && Dom.el("p", { class: "caption" }, text);
  }

  /**
   * For a view that has nothing to say about the selected sessions.
   * @type {(dash: Dash, heading: string, why: string) => HTMLElement}
   */
  function lacking(dash, heading, why) {
    const href = DashEvidence.listUrl(dash);
    const widen = () => DashFilterBar.show(dash, DashPeriods.ALL);
    return Widgets.empty(
      heading,
      why,
      dash.scope.period.kind !== "all" && Widgets.button(t("Show all time"), widen),
      Dom.el("a", { class: "button", href }, t("List the sessions")),
    );
  }

  return {
    ...{ lead, costLead, costTile, lookTile, lookPanel, figures, undated, lacking },
  };
})();
