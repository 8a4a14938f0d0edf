/* global Dialog, Dom, Format, Labels, ListControls, Site, Widgets, t, tn */
"use strict";

/** The sessions that touched one file, with a link to each edit and read. */
const FileHistory = (() => {
  const FIRST_SESSIONS = 30;

  /** @type {(key: string, steps: number[], label: string, describe: (n: number) => string) => DomChild} */
  function stepLinks(key, steps, label, describe) {
    const links = steps.map((step, index) =>
      Dom.el(
        "a",
        { class: "badge", href: Site.sessionUrl(key, step), "aria-label": describe(index + 1) },
        index + 1,
      ),
    );
    return (
      steps.length > 0 &&
      Dom.el(
        "div",
        { class: "step-links" },
        Dom.el("span", { class: "caption" }, label),
        Dom.el("div", { class: "chips" }, links),
      )
    );
  }

  /** @param {TouchedFile["touches"][number]} entry */
  function drawTouch({ session, touch: [, added, removed, editSteps, readSteps] }) {
    const { el } = Dom;
    const href = Site.sessionUrl(session.key, editSteps[0] ?? readSteps[0]);
    return el(
      "article",
      { class: "file-touch" },
      el(
        "div",
        { class: "touch-heading" },
        el("a", { class: "row-title", href, title: session.title }, session.title),
        session.parent && Widgets.badge(t("Subagent"), "violet"),
        el("span", { class: "push" }, editSteps.length > 0 && Widgets.lineCounts(added, removed)),
        el("span", { class: "caption numeric" }, Format.date(session.endedAt)),
      ),
      stepLinks(session.key, editSteps, t("Edits"), (n) => t("Edit {n}", { n })),
      stepLinks(session.key, readSteps, t("Reads"), (n) => t("Read {n}", { n })),
    );
  }

  /** @param {TouchedFile} file */
  function open(file) {
    const summary = [
      Labels.project(file.project),
      tn("{n} session", "{n} sessions", file.sessions),
      file.edits && tn("{n} edit", "{n} edits", file.edits),
      file.reads && tn("{n} read", "{n} reads", file.reads),
    ];
    const dialog = Dialog.open({
      title: file.path,
      class: "wide",
      body: [
        Dom.el("p", { class: "muted file-summary" }, summary.filter(Boolean).join(" · ")),
        ListControls.revealing(file.touches, FIRST_SESSIONS, drawTouch),
      ],
    });
    Dom.fill(Dom.find(dialog, "h2"), Widgets.path(file.path));
    return dialog;
  }

  return { open };
})();
