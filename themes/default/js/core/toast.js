/* global Dom */
"use strict";

/** A short message at the foot of the window. A new one replaces the last. */
const Toast = (() => {
  /**
   * @param {string} text
   * @param {{label: string, run: () => void}} [action] such as Undo
   */
  function show(text, action) {
    const { el } = Dom;
    // Everything outside a modal dialog is inert, and lies beneath it.
    const host = document.querySelector("dialog:modal") ?? document.body;
    const region =
      host.querySelector(":scope > .toasts") ??
      host.appendChild(el("div", { class: "toasts", role: "status" }));
    const toast = el("div", { class: "toast" }, el("span", null, text));
    if (action) {
      const onclick = () => {
        toast.remove();
        action.run();
      };
      toast.append(el("button", { onclick }, action.label));
    }
    region.replaceChildren(toast);

    const dismiss = () => {
      if (toast.matches(":hover, :focus-within")) setTimeout(dismiss, 1000);
      else toast.remove();
    };
    setTimeout(dismiss, action ? 10_000 : 2000 + 50 * text.length);
  }

  return { show };
})();
