/* global BuiltHtml, Chunks, Dom, Page, ProseExtras, StepBodies, t */
"use strict";

/** A session's steps on the page. Segments are loaded as they come near, or are asked for. */
const Transcript = (() => {
  const ESTIMATED_STEP_HEIGHT = 40;
  const GROUP = "details.run, details.abandoned";
  /** @type {WeakMap<Element, {transcript: any, index: number, signature: string}>} */
  const places = new WeakMap();

  /**
   * Which step of which transcript an element with `data-step` is.
   * @param {Element} step
   * @returns {{transcript: {index: TranscriptIndex}, index: number}}
   */
  function placeOf(step) {
    const place = places.get(step);
    if (!place) throw new Error("This is not a step.");
    return place;
  }

  /** @param {Element} element it then shows, even if the view filters out what holds it */
  function unfoldAround(element) {
    for (
      let fold = element;
      (fold = /** @type {any} */ (fold.parentElement?.closest("details")));
    ) {
      fold.classList.add("revealed");
      fold.setAttribute("open", "");
    }
  }

  /** @param {ParentNode} parent */
  function reverseRows(parent) {
    for (const each of [parent, ...Dom.all(parent, GROUP)]) {
      if (each instanceof Element && each !== parent && each.closest(".nested")) continue;
      each.append(...[...each.children].filter((row) => !row.matches("summary")).reverse());
    }
  }

  /**
   * @param {HTMLElement} container it holds the first segments, unless `nestedHtml` does
   * @param {TranscriptIndex} index
   * @param {string[]} [nestedHtml] for a subagent that is shown inside its parent
   */
  function create(container, index, nestedHtml) {
    /** @type {{element: HTMLElement, ready?: Promise<void>}[]} */
    const segments = [];
    /** @type {Map<number, HTMLElement>} */
    const steps = new Map();
    /** @type {((steps: HTMLElement[]) => void)[]} */
    const listeners = [];
    const owner = { index };
    let reversed = false;
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const number = segments.findIndex(({ element }) => element === target);
          if (isIntersecting && number >= 0) Page.reportFailure(loadSegment(number));
        }
      },
      { rootMargin: "1200px 0px" },
    );

    /**
     * Take on the rows in `parent`. A step that is unchanged keeps the element that it has.
     * @param {ParentNode} parent
     */
    function adopt(parent) {
      const fresh = [];
      for (const element of Dom.all(parent, "[id]")) {
        const step = Number(element.id.slice(1));
        const signature = `${element.className} ${element.dataset.cost} ${element.textContent}`;
        const old = steps.get(step);
        if (old?.parentElement?.matches("details[open]"))
          element.closest(GROUP)?.setAttribute("open", "");
        if (old && places.get(old)?.signature === signature) {
          element.replaceWith(old);
          continue;
        }
        element.dataset.step = String(step);
        if (nestedHtml) element.removeAttribute("id");
        places.set(element, { transcript: owner, index: step, signature });
        steps.set(step, element);
        fresh.push(element);
        if (old && StepBodies.foldOf(old)?.open) Page.reportFailure(StepBodies.open(element));
      }
      return fresh;
    }

    /**
     * @param {number} number
     * @param {DocumentFragment} rows
     */
    function fill(number, rows) {
      const { element } = segments[number];
      if (nestedHtml) {
        for (const link of Dom.all(rows, "a[href^='#']")) {
          link.setAttribute("href", `${index.key}.html${link.getAttribute("href")}`);
        }
      }
      if (reversed) reverseRows(rows);
      const fresh = adopt(rows);
      element.replaceChildren(rows);
      element.classList.remove("unloaded");
      segments[number].ready ??= Promise.resolve();
      observer.unobserve(element);
      announce(fresh);
    }

    /** @param {HTMLElement[]} fresh */
    function announce(fresh) {
      for (const step of fresh) if (step.matches(".prompt, .reply")) ProseExtras.enhance(step);
      for (const listener of listeners) listener(fresh);
    }

    /** @param {number} number */
    const fetchRows = async (number) =>
      BuiltHtml.parse((await Chunks.load(`${index.key}-h${number}`, { keep: false })).html);

    /** @param {number} number */
    function loadSegment(number) {
      const segment = segments[number];
      segment.ready ??= fetchRows(number).then((rows) => fill(number, rows));
      segment.ready.catch(() => delete segment.ready);
      return segment.ready;
    }

    /** Stand in for the segments that are not on the page. */
    function addPlaceholders() {
      for (let number = segments.length; number < index.segments.length; number++) {
        const [first, end] = [index.segments[number], index.segments[number + 1] ?? index.steps];
        const label = t("Steps {first} to {last} are not loaded yet.", { first, last: end - 1 });
        const element = Dom.el("div", { class: "segment unloaded" }, Dom.el("p", null, label));
        element.classList.toggle("later", number > 0);
        element.style.setProperty("--height", `${(end - first) * ESTIMATED_STEP_HEIGHT}px`);
        segments.push({ element });
        container[reversed ? "prepend" : "append"](element);
        observer.observe(element);
      }
    }

    /** @param {number} step */
    const segmentOf = (step) =>
      Math.max(
        0,
        index.segments.findLastIndex((first) => first <= step),
      );

    /** Make sure that these steps, `last` included, are on the page. */
    async function load(first = 0, last = first) {
      const loading = [];
      for (let number = segmentOf(first); number <= segmentOf(last); number++) {
        loading.push(loadSegment(number));
      }
      await Promise.all(loading);
    }

    /**
     * Load a step and unfold the groups around it. It shows even if the view filters it out.
     * @param {number} step
     * @param {{open?: boolean}} [options] whether to draw its body too
     */
    async function reveal(step, { open = false } = {}) {
      await load(step);
      const element = steps.get(step);
      if (!element) return;
      element.classList.add("revealed");
      unfoldAround(element);
      if (open && element.matches("details")) await StepBodies.open(element);
      return element;
    }

    /** @param {boolean} value whether the newest step comes first */
    function setReversed(value) {
      if (value === reversed) return;
      reversed = value;
      container.append(...[...container.children].reverse());
      for (const { element } of segments) reverseRows(element);
    }

    /**
     * Load the session as it is after a rebuild. Gives the function that shows it, all at once.
     * @param {TranscriptIndex} next
     * @param {DocumentFragment[]} inPage the rows of the segments that the new page holds
     */
    async function prepareUpdate(next, inPage) {
      const rows = await Promise.all(
        next.segments.map((_, n) => inPage[n] ?? (segments[n]?.ready && fetchRows(n))),
      );
      return () => {
        Object.assign(index, next);
        for (const { element } of segments.splice(next.segments.length)) element.remove();
        addPlaceholders();
        rows.forEach((each, number) => each && fill(number, each));
        for (const [step, element] of steps) if (!container.contains(element)) steps.delete(step);
      };
    }

    /**
     * Hear of the steps that are on the page, now and as more arrive.
     * @param {(steps: HTMLElement[]) => void} listener
     */
    function onSteps(listener) {
      listeners.push(listener);
      listener([...steps.values()]);
    }

    for (const element of Dom.all(container, ".segment")) {
      segments.push({ element, ready: Promise.resolve() });
    }
    addPlaceholders();
    announce(adopt(container));
    nestedHtml?.forEach((html, number) => fill(number, BuiltHtml.parse(html)));

    return {
      ...{ container, index, load, reveal, onSteps, setReversed, prepareUpdate },
      isReversed: () => reversed,
      /** @type {(step: number) => HTMLElement | undefined} */
      element: (step) => steps.get(step),
    };
  }

  return { GROUP, create, placeOf, unfoldAround };
})();
