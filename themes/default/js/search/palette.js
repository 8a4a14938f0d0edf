/* global Dom, Keys, Page, SearchFilters, SearchPanel, SearchReturn, Site, Widgets, t */
"use strict";

/** Search over any page, opened by Ctrl+K, Cmd+K, `/` or the box in the top bar. */
const SearchPalette = (() => {
  const PAGE_SIZE = 10;

  /**
   * Have the shortcuts and the top bar's box call `begin`, with any text typed in the box.
   * @param {HTMLElement} root
   * @param {(text: string) => void} begin
   * @param {AbortSignal} signal
   */
  function bindTriggers(root, begin, signal) {
    Keys.bind(
      [{ keys: ["/"], label: t("Search everything (also Ctrl+K)"), run: () => begin("") }],
      signal,
    );
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
      // A keyboard for another script has a letter of its own on that key.
      if (/^[a-z]$/i.test(event.key) ? event.key.toLowerCase() !== "k" : event.code !== "KeyK")
        return;
      event.preventDefault();
      begin("");
    }
    document.addEventListener("keydown", onKey, { signal });

    /** @type {(box: HTMLElement, event: Event) => void} */
    function takeOver(box, event) {
      if (event instanceof InputEvent && event.isComposing) return;
      event.preventDefault();
      const input = /** @type {HTMLInputElement} */ (Dom.find(box, "input"));
      const text = input.value;
      input.value = "";
      begin(text);
    }
    // Not on focus, which would trap a reader who is tabbing past the box.
    for (const type of /** @type {const} */ (["mousedown", "input", "compositionend", "submit"])) {
      Dom.on(root, type, "[data-search-box]", takeOver, signal);
    }
  }

  /** @type {(root: HTMLElement, signal: AbortSignal) => void} */
  function mount(root, signal) {
    let state = SearchFilters.BLANK;
    /** @type {{panel: ReturnType<typeof SearchPanel.create>, dialog: HTMLDialogElement} | null} */
    let shown = null;

    function open() {
      if (shown) return shown.panel;
      const { el } = Dom;
      const closed = new AbortController();
      const pageUrl = () => Site.url(`search.html#${SearchFilters.write(state)}`);
      const asPage = el("a", { href: pageUrl(), class: "push" }, t("Open as a page"));
      const panel = SearchPanel.create({
        pageSize: PAGE_SIZE,
        signal: AbortSignal.any([signal, closed.signal]),
        onChange(next) {
          state = next;
          asPage.href = pageUrl();
        },
        onOpen(snapshot, event) {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          SearchReturn.save(snapshot);
          close();
        },
      });
      /** @type {(keys: string[], label: string) => HTMLElement} */
      const hint = (keys, label) =>
        el(
          "span",
          { class: "wide-only" },
          keys.map((key) => el("kbd", null, key)),
          label,
        );
      const hints = [
        hint(["↑", "↓"], t("Move")),
        hint(["↵"], t("Open")),
        hint(["Esc"], t("Close")),
      ];
      const dialog = el(
        "dialog",
        { class: "dialog wide search-palette", "aria-label": t("Search") },
        panel.element,
        el("div", { class: "dialog-footer caption" }, hints, asPage),
      );

      function close() {
        closed.abort();
        dialog.close();
        dialog.remove();
        if (shown?.dialog === dialog) shown = null;
      }

      panel.input.after(Widgets.iconButton("close", t("Close"), close));
      dialog.addEventListener("close", close);
      // A search field would take the first Escape to clear itself.
      dialog.addEventListener("keydown", (event) => {
        if (event.key !== "Escape" || event.isComposing) return;
        event.preventDefault();
        event.stopPropagation();
        close();
      });
      root.append(dialog);
      dialog.showModal();
      shown = { panel, dialog };
      return panel;
    }

    /** @param {string} text */
    function begin(text) {
      if (text) state = { ...state, q: text };
      const wasOpen = Boolean(shown);
      const panel = open();
      if (!wasOpen) panel.show(state);
      panel.input.focus();
      if (!text) panel.input.select();
    }

    function comeBack() {
      const snapshot = SearchReturn.take();
      if (!snapshot) return;
      state = snapshot.state;
      open().restore(snapshot);
    }

    bindTriggers(root, begin, signal);
    for (const type of ["popstate", "pageshow"]) addEventListener(type, comeBack, { signal });
    comeBack();
  }

  Page.register("*", (root, signal) => {
    if (root.dataset.page !== "search" && !Site.isStandalone()) mount(root, signal);
  });
  return { bindTriggers };
})();
