/* global Diagrams, Dialog, Dom, Page, Transfer, Widgets, t */
"use strict";

/** What scripts add to messages: copy buttons on code, diagrams, folds and full-size images. */
const ProseExtras = (() => {
  const LONG_PROMPT = { characters: 1400, blocks: 18 };

  /** @param {HTMLElement} prompt */
  function clampIfLong(prompt) {
    const prose = Dom.find(prompt, ".prose");
    const text = prose.textContent;
    const blocks = prose.querySelectorAll("br, p, li, tr").length + text.split("\n").length;
    if (text.length < LONG_PROMPT.characters && blocks < LONG_PROMPT.blocks) return;
    const button = Dom.el("button", { class: "link-button unclamp" }, t("Show all"));
    button.onclick = () => unclamp(prompt);
    prompt.classList.add("clamped");
    prose.after(button);
  }

  /** @param {HTMLElement} step */
  const unclamp = (step) => step.classList.remove("clamped");

  /** @param {HTMLElement} element a message, or other rendered Markdown */
  function enhance(element) {
    if (element.matches(".prompt")) clampIfLong(element);
    for (const pre of Dom.all(element, "pre")) {
      const copy = () => Transfer.copy(pre.textContent.replace(/\n$/, ""));
      const block = Dom.el("div", { class: "code-block" });
      pre.replaceWith(block);
      block.append(pre, Widgets.iconButton("copy", t("Copy code"), copy));
      if (pre.dataset.lang === "mermaid") Diagrams.drawWhenNear(block);
    }
  }

  /**
   * @param {HTMLElement} link
   * @param {MouseEvent} event
   */
  function showImage(link, event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { src, alt } = /** @type {HTMLImageElement} */ (Dom.find(link, "img"));
    const image = Dom.el("img", { src, alt });
    const toggle = Widgets.button(t("Actual size"), () => {
      toggle.ariaPressed = String(image.classList.toggle("actual-size"));
    });
    toggle.ariaPressed = "false";
    Dialog.open({ title: t("Image"), body: image, footer: toggle, class: "picture" });
  }

  Page.register("session", (root, signal) => {
    Dom.on(root, "click", ".media a:has(img)", showImage, signal);
  });

  return { enhance, unclamp };
})();
