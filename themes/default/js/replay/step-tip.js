/* global Dom, Format, Page, Series, StepLabels, TimeAxes, t */
"use strict";

/** The preview over a scrubber or a chart. */
const StepTip = (() => {
  // A pointer that only passes over a step should not load its text.
  const LOAD_DELAY_MS = 70;
  const MARGIN = 8;

  /**
   * Which step it is, when it began and how it went.
   * @param {SessionTimeline} timeline
   * @param {number} step
   */
  function facts({ timed, start, at, took, waited }, step) {
    const time = Format.duration(took[step]);
    return [
      t("Step {n}", { n: step }),
      timed && t("{elapsed} in", { elapsed: TimeAxes.clockText(at[step]) }),
      timed && Format.time(start + at[step]),
      took[step] !== null &&
        (waited.has(step) ? t("waited {time}", { time }) : t("took {time}", { time })),
    ].filter((fact) => fact !== false);
  }

  /**
   * @param {SessionTimeline} timeline
   * @param {StepLabelSource} labels
   */
  function create(timeline, labels) {
    const [what, details] = [Dom.el("p"), Dom.el("p", { class: "caption" })];
    const element = Dom.el(
      "div",
      { class: "step-tip", hidden: true, "aria-hidden": true },
      what,
      details,
    );
    let [timer, version] = [0, 0];

    /** @type {(x: number, y: number) => void} */
    function place(x, y) {
      const { offsetWidth: width, offsetHeight: height } = element;
      const widest = document.documentElement.clientWidth - width - MARGIN;
      const left = Series.clamp(x - width / 2, MARGIN, widest);
      element.style.translate = `${Math.round(left)}px ${Math.round(Math.max(MARGIN, y - height - MARGIN))}px`;
    }

    /**
     * @param {Pick<ChartSpot, "step" | "facts" | "subagent">} spot
     * @param {number} x the point in the window that it stands above
     * @param {number} y
     * @param {(text: string) => void} [onText] hears what it says, once that is known
     */
    function show({ step, facts, subagent }, x, y, onText) {
      hide();
      const shown = version;
      /** @param {DomChild} content */
      function fill(content) {
        if (shown !== version) return;
        Dom.fill(what, content);
        place(x, y);
        onText?.([what.textContent, details.textContent].filter(Boolean).join(", "));
      }
      const isOwn = step !== null && !subagent;
      element.hidden = false;
      element.dataset.tone = subagent ? "violet" : isOwn && timeline.failed.has(step) ? "red" : "";
      details.textContent = facts.join(" · ");
      fill(subagent && [Dom.el("b", null, t("Subagent")), " ", subagent.title]);
      if (!isOwn) return;
      const describe = async () => {
        const label = await labels.of(step);
        if (shown === version && label?.result) {
          details.prepend(Dom.el("i", null, label.result), " · ");
        }
        fill(StepLabels.draw(label));
      };
      if (labels.isAtHand(step)) Page.reportFailure(describe());
      else timer = setTimeout(() => Page.reportFailure(describe()), LOAD_DELAY_MS);
    }

    function hide() {
      clearTimeout(timer);
      version++;
      element.hidden = true;
    }

    return { element, show, hide };
  }

  return { facts, create };
})();
