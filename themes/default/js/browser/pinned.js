/* global Curation, CurationActions, Dom, Format, Labels, ListedSessions, Page, SessionParts, Site, StepText, Widgets, t, tn */
"use strict";

// The Pinned page. A pin is only a step's number: its text is read from the site, as redacted now.
(() => {
  /** @type {(session: ListedSession, step: number) => Promise<HTMLElement>} */
  async function drawPin({ key }, step) {
    const { el } = Dom;
    const found = await StepText.load(key, step);
    /** @type {Record<string, string>} */
    const kinds = {
      prompt: t("Prompt"),
      reply: t("Reply"),
      thinking: t("Thinking"),
      tool: t("Tool call"),
    };
    const unpin = () =>
      CurationActions.offerUndo(t("Unpinned"), Curation.setPinned(key, step, false));
    return el(
      "article",
      { class: "pin" },
      el(
        "div",
        { class: "toolbar" },
        el("span", { class: "caption" }, kinds[found?.kind ?? ""] ?? t("Step")),
        el(
          "a",
          { class: "button quiet small push", href: Site.sessionUrl(key, step) },
          t("Open in session"),
        ),
        Widgets.button(t("Unpin"), unpin, "quiet small"),
      ),
      found
        ? StepText.draw(found)
        : el("p", { class: "muted" }, t("This step has no text to show.")),
    );
  }

  /** @type {(session: ListedSession, pins: CurationEdit[]) => Promise<HTMLElement>} */
  async function drawSession(session, pins) {
    const { el } = Dom;
    const steps = pins.map((pin) => pin.step ?? 0).sort((a, b) => a - b);
    const byline = `${Labels.project(session.project)} · ${Format.date(session.endedAt)}`;
    return el(
      "section",
      { class: "pin-group" },
      el(
        "div",
        { class: "section-header" },
        el("h2", null, SessionParts.link(session)),
        el("span", { class: "caption" }, byline),
      ),
      await Promise.all(steps.map((step) => drawPin(session, step))),
    );
  }

  Page.register("browser/pinned", (root, signal) =>
    ListedSessions.follow(async (sessions) => {
      const byKey = new Map(sessions.filter((s) => !s.hidden).map((s) => [s.key, s]));
      const pins = Curation.inForce("pinned").filter((pin) => byKey.has(pin.session));
      const groups = Map.groupBy(
        pins,
        (pin) => /** @type {ListedSession} */ (byKey.get(pin.session)),
      );
      const sections = await Promise.all(
        [...groups].map(([session, own]) => drawSession(session, own)),
      );
      const browse = Dom.el(
        "a",
        { class: "button", href: Site.url("sessions.html") },
        t("Browse sessions"),
      );
      const why = t("Pin a message in any session, and it is kept here.");
      Dom.find(root, "[data-pin-count]").textContent = tn(
        "{n} message",
        "{n} messages",
        pins.length,
      );
      Dom.fill(
        Dom.find(root, "[data-pins]"),
        Dom.el("p", { class: "edits-note no-print" }, CurationActions.reminder(sessions)),
        pins.length ? sections : Widgets.empty(t("Nothing is pinned yet"), why, browse),
      );
    }, signal),
  );
})();
