/* global Dom, Keys, Page, Toast, Transcript, t */
"use strict";

/** The current step, and the keys that move it. */
const StepCursor = (() => {
  /** The line under the sticky bars, where reading starts. */
  const readingLine = () => Dom.find(document, ".session-bar").getBoundingClientRect().bottom;

  /**
   * What stands for a step on screen: itself, or the closed group that holds it.
   * @param {HTMLElement} step
   */
  function shownAs(step) {
    let shown = step;
    for (let group = step.parentElement; group?.matches(Transcript.GROUP);) {
      if (!group.hasAttribute("open")) shown = group;
      group = group.parentElement;
    }
    return shown;
  }

  /** @param {TranscriptView} transcript */
  function create(transcript) {
    /** @type {number | null} */
    let current = null;
    /** @type {HTMLElement | undefined} */
    let marked;
    /** @type {((step: number) => void)[]} */
    const listeners = [];

    /** The topmost step on screen. */
    function stepInView() {
      const top = readingLine() + 20;
      /** @param {Element} element */
      const reaches = (element) => element.getBoundingClientRect().bottom > top;
      const segment = [...transcript.container.children].find(reaches);
      const steps = Dom.all(segment ?? transcript.container, "[id]");
      const step = steps.find((each) => reaches(shownAs(each)));
      return step ? Number(step.dataset.step) : (current ?? 0);
    }

    /** The current step, if it is on screen. */
    function visibleCurrent() {
      const box = marked?.getBoundingClientRect();
      return box && box.bottom > readingLine() && box.top < innerHeight ? current : null;
    }

    /**
     * @param {number} step one that is loaded
     * @param {{scroll?: ScrollLogicalPosition | false, focus?: boolean}} [options]
     */
    function set(step, { scroll = "start", focus = true } = {}) {
      const element = transcript.element(step);
      if (!element) return;
      marked?.classList.remove("current");
      [current, marked] = [step, shownAs(element)];
      marked.classList.add("current");
      const isTall = marked.offsetHeight > innerHeight / 2;
      if (scroll) marked.scrollIntoView({ block: isTall ? "start" : scroll });
      if (focus) {
        const handle = marked.matches("details") ? Dom.find(marked, "summary") : marked;
        if (handle === marked) handle.tabIndex = -1;
        handle.focus({ preventScroll: true });
      }
      for (const listener of listeners) listener(step);
    }

    /** @param {number} direction 1 is down the page */
    async function move(direction) {
      const from = visibleCurrent();
      const by = transcript.isReversed() ? -direction : direction;
      for (let step = from === null ? stepInView() : from + by; ; step += by) {
        if (!transcript.element(step)) await transcript.load(step);
        const element = transcript.element(step);
        if (!element) return;
        const shown = shownAs(element);
        if ((from === null || shown !== marked) && shown.checkVisibility()) {
          return set(step, { scroll: "nearest" });
        }
      }
    }

    /**
     * @param {number[]} steps in order
     * @param {number} direction 1 is down the page
     * @param {string} none what to say if there is no such step
     */
    async function jump(steps, direction, none) {
      const later = direction > 0 !== transcript.isReversed();
      // The topmost step has not been visited, so it counts as ahead.
      const from = visibleCurrent() ?? stepInView() + (transcript.isReversed() ? 0.5 : -0.5);
      const step = later
        ? steps.find((each) => each > from)
        : steps.findLast((each) => each < from);
      if (step === undefined) return Toast.show(none);
      await transcript.reveal(step);
      set(step);
    }

    /** @param {AbortSignal} signal */
    function bindKeys(signal) {
      const { index } = transcript;
      /** @type {[string, string, () => Promise<void>][]} */
      const moves = [
        ["j", t("Next step"), () => move(1)],
        ["k", t("Previous step"), () => move(-1)],
        ["]", t("Next prompt"), () => jump(index.prompts, 1, t("No prompt below"))],
        ["[", t("Previous prompt"), () => jump(index.prompts, -1, t("No prompt above"))],
        ["e", t("Next failure"), () => jump(index.failures, 1, t("No failure below"))],
        ["E", t("Previous failure"), () => jump(index.failures, -1, t("No failure above"))],
      ];
      Keys.bind(
        moves.map(([key, label, run]) => ({
          keys: [key],
          label,
          run: () => !transcript.container.hidden && Page.reportFailure(run()),
        })),
        signal,
      );
    }

    /**
     * Change the page, and leave what the reader is looking at where it is.
     * @param {() => void} change
     */
    function keepingPlace(change) {
      const step = visibleCurrent() ?? stepInView();
      const isPastHeader = transcript.container.getBoundingClientRect().top < readingLine();
      /** @param {number} from */
      function shownNear(from) {
        for (let each = from, element; (element = transcript.element(each)); each--) {
          if (shownAs(element).checkVisibility()) return shownAs(element);
        }
      }
      const before = shownNear(step)?.getBoundingClientRect().top;
      change();
      const after = shownNear(step)?.getBoundingClientRect().top;
      if (isPastHeader && before !== undefined && after !== undefined) scrollBy(0, after - before);
    }

    return {
      ...{ set, stepInView, keepingPlace, bindKeys },
      /** The current step if it is on screen, and otherwise the topmost one. */
      here: () => visibleCurrent() ?? stepInView(),
      /** @param {(step: number) => void} listener */
      onChange: (listener) => void listeners.push(listener),
    };
  }

  return { create };
})();
