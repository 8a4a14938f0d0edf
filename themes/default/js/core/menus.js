/* global Dom, Page */
"use strict";

// What `<details class="menu">` cannot do alone: close, stay on screen and follow the arrow keys.
Page.register("*", (root, signal) => {
  const EDGE = 8;
  const openMenus = () => Dom.all(root, ".menu[open]");

  /** @param {HTMLElement} menu */
  function close(menu) {
    if (menu.contains(document.activeElement)) Dom.find(menu, "summary").focus();
    menu.removeAttribute("open");
  }

  /** @param {Event} event */
  function closeOthers(event) {
    for (const menu of openMenus()) if (!event.composedPath().includes(menu)) close(menu);
  }

  /** @param {Event} event */
  function keepOnScreen({ target }) {
    if (!(target instanceof HTMLElement && target.matches(".menu[open]"))) return;
    const panel = Dom.find(target, ".menu-panel");
    panel.style.translate = "";
    const { left, right } = panel.getBoundingClientRect();
    const shift = Math.min(0, document.documentElement.clientWidth - EDGE - right);
    panel.style.translate = `${Math.max(shift, EDGE - left)}px`;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [menu] = openMenus();
    const target = /** @type {HTMLElement} */ (event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!menu) return;
    if (event.key === "Escape") close(menu);
    else if (step && !target.matches("select, [type=number], [type=date], [type=radio]")) {
      const items = Dom.all(menu, "summary, a, button:enabled, input, select").filter(
        (item) => item.offsetParent,
      );
      items.at((items.indexOf(target) + step) % items.length)?.focus();
    } else return;
    event.preventDefault();
  }

  document.addEventListener("click", closeOthers, { signal });
  root.addEventListener("focusin", closeOthers, { signal });
  root.addEventListener("toggle", keepOnScreen, { signal, capture: true });
  root.addEventListener("keydown", onKey, { signal });
  const choice = ".menu-panel > :is(a, button):not([data-keep-open])";
  Dom.on(root, "click", choice, () => openMenus().forEach(close), signal);
});
