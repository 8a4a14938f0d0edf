/* global Dom */
"use strict";

/** A table body of equally tall rows, which holds only those near the window. */
const VirtualRows = (() => {
  const MARGIN_ROWS = 15;
  /** A list this short is drawn whole, so that the browser's own Find sees all of it. */
  const WHOLE_LIST = 120;
  const PRINTED_ROWS = 5000;
  const FOCUSABLE = "a, button, input";

  /**
   * @template {{id: string}} Row
   * @param {HTMLElement} body
   * @param {(row: Row) => HTMLElement} draw
   * @param {AbortSignal} signal
   */
  function create(body, draw, signal) {
    /** @type {Row[]} */
    let rows = [];
    let [start, end, rowHeight] = [0, 0, 44];

    /** @type {(from: number, to: number) => HTMLElement[]} */
    const drawRange = (from, to) =>
      rows.slice(from, to).map((row, offset) => {
        const element = draw(row);
        element.ariaRowIndex = String(from + offset + 2);
        return element;
      });

    /** Rows that stay are not touched, so they keep the focus. */
    function hold(/** @type {number} */ from, /** @type {number} */ to) {
      if (from >= end || to <= start) Dom.fill(body, drawRange(from, to));
      else {
        for (; start < from; start++) body.firstElementChild?.remove();
        for (; end > to; end--) body.lastElementChild?.remove();
        body.prepend(...drawRange(from, start));
        body.append(...drawRange(end, to));
      }
      [start, end] = [from, to];
      body.style.paddingBlock = `${from * rowHeight}px ${(rows.length - to) * rowHeight}px`;
    }

    function follow() {
      if (rows.length <= WHOLE_LIST) return hold(0, rows.length);
      const inWindow = Math.ceil(innerHeight / rowHeight);
      const above = Math.floor(-body.getBoundingClientRect().top / rowHeight);
      const first = Math.max(0, Math.min(above, rows.length - inWindow));
      hold(Math.max(0, first - MARGIN_ROWS), Math.min(rows.length, first + inWindow + MARGIN_ROWS));
    }

    function measure() {
      rowHeight = body.firstElementChild?.getBoundingClientRect().height || rowHeight;
      follow();
    }

    /**
     * The index of the row that holds this element, or -1.
     * @param {Element | null} element
     */
    function indexOf(element) {
      const row = element && body.contains(element) && element.closest("tr");
      return row ? Number(row.ariaRowIndex) - 2 : -1;
    }

    /** @param {number} index */
    const controlsOf = (index) => {
      const element = body.children[index - start];
      return element ? Dom.all(element, FOCUSABLE) : [];
    };

    /** Draw these rows. The focus stays in its row, or goes to the one that took its place. */
    function show(/** @type {Row[]} */ next) {
      const focused = indexOf(document.activeElement);
      const control = controlsOf(focused).findIndex((each) => each === document.activeElement);
      const moved = focused < 0 ? -1 : next.findIndex((row) => row.id === rows[focused].id);
      rows = next;
      start = end = 0;
      if (body.parentElement) body.parentElement.ariaRowCount = String(rows.length + 1);
      follow();
      measure();
      if (moved >= 0) controlsOf(moved)[control]?.focus({ preventScroll: true });
      else if (focused >= 0)
        mainControl(Math.min(focused, rows.length - 1))?.focus({ preventScroll: true });
    }

    /** @param {number} index */
    const mainControl = (index) => controlsOf(index).find((each) => each.matches("[data-main]"));

    /** Scroll to a row and focus its `[data-main]` control. */
    function focus(/** @type {number} */ index) {
      if (index < start || index >= end) {
        scrollBy(0, body.getBoundingClientRect().top + index * rowHeight - innerHeight / 2);
        follow();
      }
      mainControl(index)?.focus({ preventScroll: true });
      body.children[index - start]?.scrollIntoView({ block: "nearest" });
    }

    /** Move the focus by one row, or to the first row in view if it is in none. */
    function step(/** @type {1 | -1} */ by) {
      const focused = indexOf(document.activeElement);
      const inView = Math.ceil((2 * rowHeight - body.getBoundingClientRect().top) / rowHeight);
      focus(Math.max(0, Math.min(focused < 0 ? inView : focused + by, rows.length - 1)));
    }

    addEventListener("scroll", follow, { signal, passive: true });
    addEventListener("resize", measure, { signal });
    addEventListener("beforeprint", () => hold(0, Math.min(rows.length, PRINTED_ROWS)), { signal });
    addEventListener("afterprint", follow, { signal });
    // The whole row is a target, but only its link is a stop for the keyboard.
    body.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target);
      if (target.closest(`${FOCUSABLE}, label`) || !getSelection()?.isCollapsed) return;
      mainControl(indexOf(target))?.dispatchEvent(new MouseEvent("click", event));
    });

    return { show, indexOf, focus, step };
  }

  return { create };
})();
