/* global Dom, StepTools, Transfer, t */
"use strict";

/** Copies a link to the current step, or the command that exports or publishes the session. */
const ShareMenu = (() => {
  // A key holds no log text, and nothing that any shell would act on.
  const KEY = /^[a-z][a-z0-9-]*$/;

  /** @param {string} key */
  function commands(key) {
    if (!KEY.test(key)) return [];
    return [
      [t("Copy command: export as HTML"), `agentsite export ${key} --format html`],
      [t("Copy command: export as Markdown"), `agentsite export ${key} --format md`],
      [t("Copy command: publish as a gist"), `agentsite publish gist --session ${key}`],
    ];
  }

  /** @param {SessionPageApi} page */
  function create({ cursor, rail, transcript }) {
    const { el } = Dom;
    const { key } = transcript.index;
    const copyLink = () => StepTools.copyLink(cursor.here(), key);
    // A copy for other people does not name its log, and the commands would not work for them.
    const isOwn = rail.querySelector("[data-fact=source]");
    const buttons = (isOwn ? commands(key) : []).map(([label, command]) => {
      const onclick = () => Transfer.copy(command, t("Copied: {command}", { command }));
      return el("button", { title: command, onclick }, Dom.icon("copy"), label);
    });
    return el(
      "details",
      { class: "menu end share-menu" },
      el(
        "summary",
        {
          class: "button quiet small square",
          "aria-label": t("Share this session"),
          title: t("Share this session"),
        },
        Dom.icon("share"),
      ),
      el(
        "div",
        { class: "menu-panel" },
        el("button", { onclick: copyLink }, Dom.icon("link"), t("Copy link to this step")),
        buttons,
      ),
    );
  }

  return { create };
})();
