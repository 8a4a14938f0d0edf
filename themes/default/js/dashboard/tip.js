/* global Dom */
"use strict";

/** Tooltips, for the pointer, the keyboard and touch. */
const DashTip = (() => {
  const GAP = 12;

  /** @param {string} colour */
  const swatch = (colour) => Dom.el("i", { class: "swatch", style: `--colour:${colour}` });

  function element() {
    const found = document.querySelector(".dash-tip");
    const made = () => Dom.el("div", { class: "dash-tip", role: "status" });
    return /** @type {HTMLElement} */ (found ?? document.body.appendChild(made()));
  }

  /**
   * @param {DashTipContent} content
   * @param {DOMRect} beside what it describes, in the viewport
   */
  function show({ title, lines, action }, beside) {
    const { el } = Dom;
    const tip = element();
    Dom.fill(
      tip,
      el("strong", null, title),
      lines.map(([label, value, colour]) =>
        el(
          "div",
          null,
          colour && swatch(colour),
          el("span", { class: "truncate" }, label),
          el("span", { class: "numeric push" }, value),
        ),
      ),
      action && el("p", { class: "caption" }, action),
    );
    const { clientWidth } = document.documentElement;
    const { width, height } = tip.getBoundingClientRect();
    const sides = [beside.right + GAP, beside.left - GAP - width];
    const side = sides.find((left) => left >= GAP && left + width <= clientWidth - GAP);
    const centred = beside.left + (beside.width - width) / 2;
    const left = side ?? Math.max(GAP, Math.min(centred, clientWidth - GAP - width));
    const wanted = side === undefined ? beside.top - GAP - height : beside.top;
    const top = Math.max(GAP, Math.min(wanted, innerHeight - GAP - height));
    tip.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }

  const hide = () => document.querySelector(".dash-tip")?.replaceChildren();

  /** Moving the focus can scroll the page, and the tooltip that it brought should stay. */
  const hideUnlessFocused = () => document.querySelector(".dash-view :focus-visible") ?? hide();

  /** @type {(target: HTMLElement, content: () => DashTipContent) => void} */
  function attach(target, content) {
    const open = () => show(content(), target.getBoundingClientRect());
    target.onpointerenter = (event) => event.pointerType === "touch" || open();
    target.onfocus = () => target.matches(":focus-visible") && open();
    target.onpointerleave = target.onblur = hide;
  }

  /**
   * Wrap a drawing so that its spots answer to the pointer, and to the arrow keys and Enter.
   * @param {Element} drawing
   * @param {string} label
   * @param {DashSpots} spots
   * @param {number} [across] how many spots lie between one and its neighbour to the right
   */
  function overSpots(drawing, label, { count, box, tip, pick }, across = 1) {
    const cursor = Dom.el("div", { class: "dash-cursor", hidden: true });
    const attributes = { class: "dash-chart", tabindex: 0, role: "group", "aria-label": label };
    const chart = Dom.el("div", attributes, drawing, cursor);
    drawing.ariaHidden = "true";
    let current = -1;
    let wasShown = false;

    /** @param {number} index */
    function moveTo(index) {
      if (index === current) return;
      current = index;
      cursor.hidden = index < 0;
      chart.classList.remove("pickable");
      if (index < 0) return hide();
      const [x, y, width, height] = box(index);
      cursor.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
      const content = tip(index);
      chart.classList.toggle("pickable", Boolean(content.action));
      show(content, cursor.getBoundingClientRect());
    }

    /** @param {MouseEvent} event */
    function spotAt({ clientX, clientY }) {
      const { left, top } = chart.getBoundingClientRect();
      const [atX, atY] = [clientX - left, clientY - top];
      for (let index = 0; index < count; index++) {
        const [x, y, width, height] = box(index);
        if (atX >= x && atX < x + width && atY >= y && atY < y + height) return index;
      }
      return -1;
    }

    function choose() {
      const index = current;
      if (index < 0 || !tip(index).action) return;
      moveTo(-1);
      pick?.(index);
    }

    chart.onpointermove = (event) => event.pointerType === "touch" || moveTo(spotAt(event));
    chart.onpointerleave = (event) => event.pointerType === "touch" || moveTo(-1);
    // A finger cannot hover, so its first tap shows the tooltip and its second chooses.
    chart.onpointerdown = (event) => {
      wasShown = event.pointerType !== "touch" || spotAt(event) === current;
    };
    chart.onclick = (event) => {
      moveTo(spotAt(event));
      if (wasShown) choose();
    };
    chart.onblur = () => moveTo(-1);
    chart.onkeydown = (event) => {
      /** @type {Record<string, number>} */
      const steps = { ArrowLeft: -across, ArrowRight: across, Home: -count, End: count };
      const step = (across > 1 ? { ...steps, ArrowUp: -1, ArrowDown: 1 } : steps)[event.key];
      if (step && count) moveTo(Math.max(0, Math.min(current + step, count - 1)));
      else if (event.key === "Enter") choose();
      else if (event.key === "Escape") moveTo(-1);
      else return;
      event.preventDefault();
    };
    return chart;
  }

  return { swatch, hide, hideUnlessFocused, attach, overSpots };
})();
