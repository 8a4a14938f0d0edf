/* global Dom, Page, Series, StepBodies, Transcript */
"use strict";

/** Shows the transcript as it stood at the playhead. Only the playhead's segment is touched. */
const ReplayStage = (() => {
  const STEPS_LOADED_AHEAD = 60;
  // Dragging across a long session should not load every segment on the way.
  const DRAG_REST_MS = 150;

  /**
   * @param {SessionPageApi} page
   * @param {() => void} onShown
   * @param {AbortSignal} signal
   */
  function create({ transcript, cursor }, onShown, signal) {
    const { container, index } = transcript;
    /** @type {Set<Element>} */
    const unfolded = new Set();
    /** @type {HTMLElement[]} */
    let rows = [];
    /** @type {HTMLElement[]} */
    let busy = [];
    let [segment, shownStep, timer] = [-1, -1, 0];
    /** @type {{step: number, running: number[]}} */
    let wanted = { step: 0, running: [] };
    let requested = "";
    let isMovingCursor = false;

    /** @param {number} number */
    function enterSegment(number) {
      const segments = [...container.children];
      if (transcript.isReversed()) segments.reverse();
      for (const row of rows) row.classList.remove("ahead");
      segments.forEach(({ classList }, i) => {
        classList.toggle("ahead", i > number);
        classList.toggle("at-playhead", i === number);
      });
      const selector = `[id], :is(${Transcript.GROUP}):has([id])`;
      [segment, rows] = [number, Dom.all(segments[number], selector)];
    }

    /** @param {HTMLElement} row a step, or a group, which begins with its earliest step */
    function firstStep(row) {
      if (row.id) return Number(row.dataset.step);
      const steps = Dom.all(row, "[id]");
      return Number((transcript.isReversed() ? steps[steps.length - 1] : steps[0]).dataset.step);
    }

    /** @param {HTMLElement} element */
    function unfoldAround(element) {
      for (
        let fold = element.parentElement;
        fold?.matches(Transcript.GROUP);
        fold = fold.parentElement
      ) {
        if (fold.hasAttribute("open")) continue;
        fold.setAttribute("open", "");
        unfolded.add(fold);
      }
    }

    /** @param {HTMLElement} element an edit shows its diff, except in the denser layouts */
    function showChange(element) {
      const isChange = element.matches("details:is(.edit, .write):not([open], .failed, .declined)");
      const { layout = "default" } = container.dataset;
      if (!isChange || layout !== "default" || unfolded.has(element)) return;
      unfolded.add(element);
      Page.reportFailure(StepBodies.open(element));
    }

    function markCurrent() {
      isMovingCursor = true;
      cursor.set(shownStep, { scroll: false, focus: false });
      isMovingCursor = false;
    }

    /** @param {number} step */
    function moveTo(step) {
      const number = Series.countUpTo(index.segments, step) - 1;
      if (number !== segment) enterSegment(number);
      for (const row of rows) row.classList.toggle("ahead", firstStep(row) > step);
      shownStep = step;
      markCurrent();
      Page.reportFailure(transcript.load(Math.min(step + STEPS_LOADED_AHEAD, index.steps - 1)));
    }

    /** @param {boolean} isDragging */
    function draw(isDragging = false) {
      const { step, running } = wanted;
      const element = transcript.element(step);
      if (!element || signal.aborted) return;
      const nowBusy = running.flatMap((each) => transcript.element(each) ?? []);
      for (const row of busy) if (!nowBusy.includes(row)) row.classList.remove("under-way");
      for (const row of nowBusy) row.classList.add("under-way");
      busy = nowBusy;
      if (step !== shownStep) {
        unfoldAround(element);
        moveTo(step);
      }
      if (!isDragging) showChange(element);
      onShown();
    }

    /**
     * @param {number} step
     * @param {number[]} running
     * @param {boolean} isDragging
     */
    function show(step, running, isDragging) {
      const scene = `${step} ${running} ${isDragging}`;
      if (scene === requested) return;
      [wanted, requested] = [{ step, running }, scene];
      clearTimeout(timer);
      const load = () => Page.reportFailure(transcript.load(wanted.step).then(() => draw()));
      const isNear = Series.countUpTo(index.segments, step) - 1 === segment;
      if (transcript.element(step) && (isNear || !isDragging || index.segments.length < 4)) {
        draw(isDragging);
      } else if (isDragging) timer = setTimeout(load, DRAG_REST_MS);
      else load();
    }

    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      for (const each of Dom.all(container, ".ahead, .under-way, .at-playhead")) {
        each.classList.remove("ahead", "under-way", "at-playhead");
      }
      const current = transcript.element(shownStep) ?? null;
      for (const fold of unfolded) if (!fold.contains(current)) fold.removeAttribute("open");
    });

    return {
      show,
      markCurrent,
      /** The row at the playhead, or the last one shown while that is loading. */
      current: () => transcript.element(shownStep),
      isMovingCursor: () => isMovingCursor,
    };
  }

  return { create };
})();
