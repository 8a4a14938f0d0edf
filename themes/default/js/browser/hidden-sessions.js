/* global Curation, CurationActions, Dom, Format, Widgets, t, tn */
"use strict";

/** What the session list says about hidden sessions. */
const HiddenSessions = (() => {
  /**
   * Hidden sessions that the site lacks. A build left them out, so only their keys are known.
   * @param {ListedSession[]} sessions all of the site's
   */
  function leftOut(sessions) {
    const hidden = Curation.inForce("hidden");
    const keys = new Set(hidden.length ? sessions.map((session) => session.key) : []);
    return hidden.filter((edit) => !keys.has(edit.session));
  }

  /**
   * Hiding is no way to keep a secret until a build has left the session out, so say so.
   * @param {ListedSession[]} sessions all of the site's
   */
  function warning(sessions) {
    const edits = CurationActions.unsaved(sessions);
    const count = edits.filter((edit) => edit.field === "hidden" && edit.value).length;
    const message = tn(
      "{n} session is hidden only in this browser: the site’s files still hold it.",
      "{n} sessions are hidden only in this browser: the site’s files still hold them.",
      count,
    );
    const attributes = { class: "notice amber no-print" };
    return count > 0 && Dom.el("p", attributes, message, CurationActions.saveButton());
  }

  /**
   * The way to the hidden sessions, or back from them.
   * @param {ListState} state
   */
  function switchButton(state) {
    const showing = state.get("hidden") === "only";
    const onclick = () => state.set({ hidden: showing ? "" : "only" });
    const label = showing ? t("Back to the list") : t("Show hidden sessions");
    const isUseful = showing || Curation.inForce("hidden").length > 0;
    return isUseful && Dom.el("button", { class: "link-button", onclick }, label);
  }

  /** @param {ListedSession[]} sessions all of the site's */
  function leftOutList(sessions) {
    const { el } = Dom;
    const items = leftOut(sessions).map(({ session, at }) => {
      const restore = () => {
        CurationActions.setHidden([session], false);
        if (!Curation.isSaving()) CurationActions.saveFile();
      };
      return el(
        "li",
        null,
        el("code", { class: "truncate" }, session),
        el("span", { class: "caption" }, t("Hidden {date}", { date: Format.dateTime(at) })),
        Widgets.button(t("Restore"), restore, "small"),
      );
    });
    return (
      items.length > 0 &&
      el(
        "section",
        { class: "section" },
        el("div", { class: "section-header" }, el("h2", null, t("Left out of this site"))),
        el("ul", { class: "ranking left-out" }, items),
      )
    );
  }

  return { warning, switchButton, leftOutList };
})();
