/* global Dom */
"use strict";

/** The keyboard's way through results: arrows move the focus, and typing returns to the query. */
const SearchCursor = (() => {
  const STOPS = "[data-result], [data-stop]:not([hidden])";

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLElement} list
   */
  function attach(input, list) {
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
      const inInput = event.target === input;
      if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        event.preventDefault();
        const stops = Dom.all(list, STOPS);
        const focused = /** @type {Element} */ (event.target);
        const follows = (/** @type {Element} */ stop) =>
          focused.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
        // From the query, the first stop is marked already: it is the one that Enter opens.
        const below = inInput ? (stops[1] ?? stops[0]) : stops.find(follows);
        const above = stops.slice(1).findLast((stop) => stop !== focused && !follows(stop));
        const target = event.key === "ArrowDown" ? below : (above ?? input);
        target?.focus({ preventScroll: true });
        (target === input ? stops[0]?.parentElement : target)?.scrollIntoView({ block: "nearest" });
      } else if (!inInput && (event.key === "Backspace" || /^\S$/u.test(event.key))) {
        input.focus();
        // The key is text now, not one of the page's shortcuts.
        event.stopPropagation();
      }
    }

    input.addEventListener("keydown", onKey);
    list.addEventListener("keydown", onKey);
    return {
      markFirst() {
        const first = list.querySelector(STOPS);
        if (first?.classList.contains("search-first")) return;
        list.querySelector(".search-first")?.classList.remove("search-first");
        first?.classList.add("search-first");
      },
      openFirst: () => Dom.all(list, STOPS)[0]?.click(),
    };
  }

  return { attach };
})();
