/* global Curation, CurationActions, Dom, Format, Widgets, t */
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

  /** @type {(sessions: ListedSession[], state: ListState) => DomChild} */
  function notice(sessions, state) {
    /** @type {(label: string, hidden: string) => HTMLElement} */
    const switchTo = (label, hidden) =>
      Dom.el("button", { class: "link-button", onclick: () => state.set({ hidden }) }, label);
    if (state.get("hidden") === "only") {
      return CurationActions.notice(sessions, switchTo(t("Back to the list"), ""));
    }
    const anyHidden = Curation.inForce("hidden").length > 0;
    return CurationActions.notice(
      sessions,
      anyHidden && switchTo(t("Show hidden sessions"), "only"),
    );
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

  return { notice, leftOutList };
})();
