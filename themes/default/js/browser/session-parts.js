/* global Dom, Format, Labels, ListWords, Site, Widgets, t, tn */
"use strict";

/** The pieces that a session's row, card and preview share. */
const SessionParts = (() => {
  /** @param {ListedSession} session */
  const link = ({ key, title }) =>
    Dom.el(
      "a",
      { class: "row-title", href: Site.sessionUrl(key), title, "data-main": true },
      title,
    );

  /** What is out of the ordinary about it. */
  function badges(/** @type {ListedSession} */ session) {
    const { badge } = Widgets;
    const { TONES } = Labels;
    const { status, outcome, unreadable } = session;
    const isLive = status === "needs_you" || status === "running";
    return [
      session.parent && badge(t("Subagent"), "violet"),
      session.forkedFrom && badge(t("Fork"), "", t("It continues from another session.")),
      isLive || (status !== "idle" && !TONES[outcome])
        ? badge(Labels.status()[status], TONES[status])
        : TONES[outcome] && badge(Labels.outcome()[outcome], TONES[outcome]),
      session.automated && !session.parent && badge(t("Automated")),
      session.archived && badge(t("Archived"), "", t("Its log is gone. The archive kept it.")),
      unreadable > 0 && badge(tn("{n} unreadable line", "{n} unreadable lines", unreadable), "red"),
    ];
  }

  /** With its subagents. Unknown is never shown as nothing spent. */
  function cost(/** @type {ListedSession} */ session) {
    const { cost: own, totalCost, totalCostIsLow, unpriced } = session;
    const hints = [
      own !== totalCost && t("{cost} without its subagents", { cost: Format.money(own) }),
      unpriced && tn("{n} model unpriced", "{n} models unpriced", unpriced),
      !unpriced && totalCost === null && t("Not recorded by this agent"),
      !unpriced && totalCostIsLow && t("Some usage has no price, or was not recorded"),
    ];
    const title = hints.filter(Boolean).join(". ") || null;
    if (totalCost !== null)
      return Dom.el("span", { title }, Format[totalCostIsLow ? "lowMoney" : "money"](totalCost));
    return Dom.el("span", { class: "muted", title }, unpriced ? t("Unpriced") : Format.UNKNOWN);
  }

  /** Project, date and cost in one line, where there is no room for columns. */
  const byline = (/** @type {ListedSession} */ session) => [
    session.starred &&
      Dom.el("i", { class: "icon icon-star-filled", role: "img", "aria-label": t("Starred") }),
    Dom.el("span", { class: "truncate" }, Labels.project(session.project)),
    Dom.el("span", null, Format.date(session.endedAt)),
    session.totalCost !== null && cost(session),
  ];

  /** @type {(facet: string, group: SessionGroup) => DomChild} */
  const groupHeading = (facet, group) => [
    facet === "status" && Dom.el("span", { class: `dot ${Labels.TONES[group.value] ?? ""}` }),
    Dom.el(
      "strong",
      { class: "truncate" },
      facet === "grade"
        ? Labels.grade(group.value)
        : ListWords.valueLabel(facet, group.value, group.members),
    ),
    Dom.el("span", { class: "caption" }, ListWords.countLabel(group)),
    group.cost !== null && Dom.el("span", { class: "caption" }, Format.money(group.cost)),
  ];

  return { link, badges, cost, byline, groupHeading };
})();
