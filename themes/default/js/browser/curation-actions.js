/* global Curation, Dialog, Dom, Toast, Transfer, Widgets, t, tn */
"use strict";

/** Starring, renaming and hiding, as the reader does them: with undo, and a way to keep them. */
const CurationActions = (() => {
  /** @type {(message: string, undo: () => void) => void} */
  const offerUndo = (message, undo) => Toast.show(message, { label: t("Undo"), run: undo });

  /** Star them all, unless all have a star already. */
  function toggleStar(/** @type {string[]} */ keys) {
    const on = !keys.every(Curation.isStarred);
    const undo = Curation.setStarred(keys, on);
    const n = keys.length;
    if (n > 1)
      offerUndo(on ? t("Starred {n} sessions", { n }) : t("Unstarred {n} sessions", { n }), undo);
  }

  /** @type {(keys: string[], hidden: boolean) => void} */
  function setHidden(keys, hidden) {
    const message = hidden
      ? tn("Hid {n} session", "Hid {n} sessions", keys.length)
      : tn("Restored {n} session", "Restored {n} sessions", keys.length);
    offerUndo(message, Curation.setHidden(keys, hidden));
  }

  /** @param {ListedSession} session */
  function rename({ key, title }) {
    const { el } = Dom;
    const input = el("input", {
      class: "field",
      value: title,
      maxlength: Curation.TITLE_LIMIT,
      autofocus: true,
    });
    input.ariaLabel = t("Title");
    const form = el(
      "form",
      { class: "stack" },
      input,
      el("p", { class: "caption" }, t("Leave it empty to restore the session’s own title.")),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      if (input.value !== title) offerUndo(t("Renamed"), Curation.setTitle(key, input.value));
    };
    const dialog = Dialog.open({
      title: t("Rename session"),
      body: form,
      footer: [
        Widgets.button(t("Cancel"), () => dialog.close()),
        Widgets.button(t("Rename"), () => form.requestSubmit(), "primary"),
      ],
    });
    input.select();
  }

  function saveFile() {
    const { el } = Dom;
    // Under a name that is taken, the browser would pick another, and the old file be imported.
    const fileName = `agentsite-curation-${Math.floor(Date.now() / 1000)}.json`;
    const command = `agentsite import ${fileName}`;
    Transfer.download(fileName, Curation.file(), "application/json");
    const copy = Widgets.iconButton("copy", t("Copy the command"), () => Transfer.copy(command));
    Dialog.open({
      title: t("Keep your edits"),
      body: el(
        "div",
        { class: "stack" },
        el("p", null, t("Run this in the folder that the file was downloaded to:")),
        el("div", { class: "notice" }, el("code", { class: "command" }, command), copy),
        el(
          "p",
          null,
          t(
            "Every later build then has your stars, titles and pins, and leaves hidden sessions out of the site.",
          ),
        ),
      ),
    });
  }

  /**
   * This browser's edits that the site does not have yet.
   * @param {ListedSession[]} sessions all of the site's
   */
  function unsaved(sessions) {
    const unbuilt = Curation.isSaving() ? [] : Curation.unbuilt();
    const keys = new Set(unbuilt.length ? sessions.map((session) => session.key) : []);
    return unbuilt.filter((edit) => keys.has(edit.session));
  }

  const saveButton = () =>
    Dom.el("button", { class: "link-button", onclick: saveFile }, t("Save curation file"));

  /** @param {ListedSession[]} sessions all of the site's */
  const reminder = (sessions) =>
    unsaved(sessions).length > 0 &&
    Dom.el("span", null, t("Edits are kept only in this browser."), " ", saveButton());

  return { toggleStar, setHidden, rename, offerUndo, unsaved, saveFile, saveButton, reminder };
})();
