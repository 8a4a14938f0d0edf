/* global Dom, Keys, ListControls, SessionParts, SessionPreview, SessionRow, Widgets, t */
"use strict";

/** The session list as a board: a column of cards for each group. */
const SessionBoard = (() => {
  /** Columns that wrap into several rows are kept short, so that the next row is in reach. */
  const FIRST_CARDS = { oneRow: 25, wrapped: 4 };
  const COLUMNS_IN_A_ROW = 4;
  const FIRST_COLUMNS = 24;

  /** @param {AbortSignal} signal */
  function create(signal) {
    const { el } = Dom;
    const element = el("div", { class: "board" });
    /** How many cards each column shows, which a redraw keeps. */
    const lengths = new Map();
    let columnCount = FIRST_COLUMNS;

    /** @type {(session: ListedSession, group: SessionGroup) => HTMLElement} */
    function card(session, { members }) {
      const preview = SessionRow.actionButton("preview", "eye", t("Preview"));
      preview.onclick = () => SessionPreview.open(members, session);
      return el(
        "article",
        { class: "board-card", "data-key": session.key },
        el("div", { class: "card-top" }, SessionParts.link(session), preview),
        session.answer && el("p", { class: "caption" }, session.answer),
        el("div", { class: "chips" }, SessionParts.badges(session)),
        el(
          "div",
          { class: "row-detail" },
          SessionParts.byline(session),
          session.grade && Widgets.grade(session.grade),
        ),
      );
    }

    /** @type {(group: SessionGroup, facet: string, length: number) => HTMLElement} */
    function column(group, facet, length) {
      const cards = ListControls.revealing(
        group.members,
        lengths.get(group.value) ?? length,
        (session) => card(session, group),
        (count) => lengths.set(group.value, count),
      );
      return el(
        "section",
        { class: "board-column" },
        el("h2", null, SessionParts.groupHeading(facet, group)),
        cards,
      );
    }

    function preview() {
      const current =
        element.querySelector(".board-card:focus-within") ??
        element.querySelector(".board-card:hover");
      return current ? Dom.find(current, "button").click() : false;
    }
    Keys.bind([{ keys: [" "], label: t("Preview"), run: preview }], signal);

    /** @param {string} key */
    const focusRow = (key) =>
      Dom.all(element, `[data-key="${CSS.escape(key)}"] a`)[0]?.focus({ preventScroll: true });

    return {
      element,
      /** @type {(groups: SessionGroup[], facet: string) => void} */
      show(groups, facet) {
        const focused = Dom.all(element, ".board-card:focus-within")[0]?.dataset.key;
        const length = FIRST_CARDS[groups.length > COLUMNS_IN_A_ROW ? "wrapped" : "oneRow"];
        const columns = ListControls.revealing(
          groups,
          columnCount,
          (group) => column(group, facet, length),
          (count) => (columnCount = count),
        );
        Dom.fill(element, columns);
        if (focused) focusRow(focused);
      },
      focusRow,
    };
  }

  return { create };
})();
