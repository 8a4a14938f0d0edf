/* global Dom, Page, Widgets, t */
"use strict";

/** Modal dialogs, which are bottom sheets on a phone. */
const Dialog = (() => {
  /**
   * Show a dialog. It leaves the page once closed, after its `close` event.
   * @param {{title: string, body: DomChild, footer?: DomChild, class?: string}} parts
   */
  function open({ title, body, footer, class: extraClass = "" }) {
    const { el } = Dom;
    const dialog = el("dialog", {
      class: `dialog ${extraClass}`,
      "aria-label": title,
      tabindex: -1,
    });
    const closeButton = Widgets.iconButton("close", t("Close"), () => dialog.close());
    Dom.fill(
      dialog,
      el("div", { class: "dialog-header" }, el("h2", null, title), closeButton),
      el("div", { class: "dialog-body", tabindex: 0 }, body),
      footer && el("div", { class: "dialog-footer" }, footer),
    );
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    if (!dialog.querySelector("[autofocus]")) dialog.focus();
    return dialog;
  }

  Page.register("*", (root, signal) => {
    /** @param {Element | EventTarget | null} element */
    const close = (element) => element instanceof HTMLDialogElement && element.close();
    // A press on the backdrop has the dialog itself as its target.
    root.addEventListener("mousedown", ({ target }) => close(target), { signal });
    signal.addEventListener("abort", () => Dom.all(root, "dialog[open]").forEach(close));
  });

  return { open };
})();
