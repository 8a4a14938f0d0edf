"use strict";

/** Builds and finds elements. Strings always become text, never markup. */
const Dom = (() => {
  /**
   * An attribute that is null, undefined or false is left out, and true is written bare; `aria-`
   * attributes spell true and false out. A function under `onclick` and the like is a listener.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {DomAttributes | null} [attributes]
   * @param {...DomChild} children
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  function el(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes ?? {})) {
      if (value == null) continue;
      if (typeof value === "function") element.addEventListener(name.slice(2), value);
      else if (typeof value !== "boolean" || name.startsWith("aria-")) {
        element.setAttribute(name, String(value));
      } else if (value) element.setAttribute(name, "");
    }
    append(element, children);
    return element;
  }

  /**
   * @param {ParentNode} parent
   * @param {DomChild} child
   */
  function append(parent, child) {
    if (Array.isArray(child)) for (const each of child) append(parent, each);
    else if (typeof child === "number") parent.append(String(child));
    else if (child) parent.append(child);
  }

  /**
   * Replace an element's children.
   * @param {ParentNode} parent
   * @param {...DomChild} children
   */
  function fill(parent, ...children) {
    const fragment = document.createDocumentFragment();
    append(fragment, children);
    parent.replaceChildren(fragment);
  }

  /**
   * The element that the template is known to hold.
   * @param {ParentNode} root
   * @param {string} selector
   * @returns {HTMLElement}
   */
  function find(root, selector) {
    const element = root.querySelector(selector);
    if (!element) throw new Error(`The page has no ${selector}.`);
    return /** @type {HTMLElement} */ (element);
  }

  /**
   * @param {ParentNode} root
   * @param {string} selector
   */
  const all = (root, selector) =>
    /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

  /**
   * Listen on behalf of every descendant that matches, now or later.
   * @template {keyof HTMLElementEventMap} Type
   * @param {HTMLElement} root
   * @param {Type} type
   * @param {string} selector
   * @param {(element: HTMLElement, event: HTMLElementEventMap[Type]) => void} listener
   * @param {AbortSignal} signal
   */
  function on(root, type, selector, listener, signal) {
    /** @param {HTMLElementEventMap[Type]} event */
    const delegate = (event) => {
      const element = event.target instanceof Element && event.target.closest(selector);
      if (element) listener(/** @type {HTMLElement} */ (element), event);
    };
    root.addEventListener(type, delegate, { signal });
  }

  /** @param {string} name one of css/components/icons.css */
  const icon = (name) => el("i", { class: `icon icon-${name}` });

  return { el, fill, find, all, on, icon };
})();
