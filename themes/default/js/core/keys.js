/* global Dialog, Dom, Page, t */
"use strict";

/** Single-key shortcuts, and the `?` dialog that lists those in force. */
const Keys = (() => {
  const TYPING =
    "input:not([type=checkbox], [type=radio], [type=range]), textarea, select, [contenteditable]";
  /** @type {Record<string, string>} */
  const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  /** @type {Set<Shortcut>} */
  const bound = new Set();

  /**
   * The shortcuts rest while the reader types or a dialog is open. Later ones win.
   * @param {Shortcut[]} shortcuts
   * @param {AbortSignal} signal
   */
  function bind(shortcuts, signal) {
    if (signal.aborted) return;
    for (const shortcut of shortcuts) bound.add(shortcut);
    signal.addEventListener("abort", () => shortcuts.forEach((each) => bound.delete(each)));
  }

  /** @param {KeyboardEvent} event */
  function isForSomethingElse(event) {
    // Many keyboards type [ and ] with AltGr, which Windows reports as Ctrl and Alt.
    const modified = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    if (event.defaultPrevented || event.metaKey || modified) return true;
    if (document.querySelector("dialog:modal")) return true;
    const target = event.target instanceof Element ? event.target : document.body;
    if (event.key === " " && target.matches("button, summary, input")) return true;
    if (event.key === "Enter" && target.matches("a, button, summary")) return true;
    return target.matches(TYPING);
  }

  function showHelp() {
    const { el } = Dom;
    // A later binding takes a key over, as replay does.
    const inForce = [...bound].filter(
      (one, place, all) =>
        !all.slice(place + 1).some(({ keys }) => one.keys.every((key) => keys.includes(key))),
    );
    const rows = inForce.map(({ keys, label }) => {
      const caps = keys.map((key) => el("kbd", null, NAMES[key] ?? key));
      return [el("dt", null, label), el("dd", null, caps)];
    });
    Dialog.open({
      title: t("Keyboard shortcuts"),
      body: el("dl", { class: "facts key-list" }, rows),
    });
  }

  addEventListener("keydown", (event) => {
    if (!bound.size || isForSomethingElse(event)) return;
    const shortcut = [...bound].findLast(({ keys }) => keys.includes(event.key));
    const run = shortcut?.run ?? (event.key === "?" ? showHelp : null);
    if (run && run(event) !== false) event.preventDefault();
  });

  Page.register("*", (root, signal) => {
    /** @type {(link: HTMLElement, event: Event) => void} */
    const skipToContent = (_, event) => {
      // Following the link would replace the state that the hash holds.
      event.preventDefault();
      const main = Dom.find(root, "#main");
      main.tabIndex = -1;
      main.focus();
    };
    Dom.on(root, "click", ".skip-link", skipToContent, signal);
  });

  return { bind, showHelp };
})();
