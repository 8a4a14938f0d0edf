/* global Dom, Format, Page, Series, StepLabels, TimeAxes, Widgets, t */
"use strict";

/** What the charts show, as a table: a page of the steps that are in view. */
const StepTable = (() => {
  const PAGE_LENGTH = 50;

  /**
   * A cell that links to a step, and says what it was once that has loaded.
   * @param {StepLabelSource} labels
   * @param {number} step
   * @param {boolean} failed
   */
  function stepCell(labels, step, failed) {
    const link = Dom.el("a", { href: `#s${step}`, class: "step-link" }, t("Step {n}", { n: step }));
    const mark = failed && [Dom.el("i", null, t("Failed")), " "];
    Page.reportFailure(
      labels.of(step).then((label) => label?.text && Dom.fill(link, mark, StepLabels.draw(label))),
    );
    return Dom.el("td", { class: "fill" }, link);
  }

  /**
   * @param {{timeline: SessionTimeline, labels: StepLabelSource}} vitals
   * @param {TimelineViewport} viewport
   */
  function create({ timeline, labels }, viewport) {
    const { el } = Dom;
    const { requests, timed } = timeline;
    const requestSteps = requests.map(({ step }) => step);
    /** @param {number} step */
    const requestsOf = (step) =>
      requests.slice(
        Series.countUpTo(requestSteps, step - 1),
        Series.countUpTo(requestSteps, step),
      );
    /** @type {(field: "cached" | "fresh" | "output" | "cost", format: (value: number) => string) => (step: number) => string} */
    const total = (field, format) => (step) => {
      const known = requestsOf(step).flatMap((request) => request[field] ?? []);
      return known.length ? format(known.reduce((a, b) => a + b)) : "";
    };
    /** @param {number} step */
    function context(step) {
      const size = requestsOf(step).at(-1)?.context;
      return size ? Format.compact(size) : "";
    }
    /** @type {[string, unknown, (step: number) => string][]} */
    const offered = [
      [t("At"), timed, (step) => TimeAxes.clockText(timeline.at[step])],
      [
        t("Took"),
        timed,
        (step) => (timeline.took[step] === null ? "" : Format.duration(timeline.took[step])),
      ],
      [t("Context"), requests.some((each) => each.context), context],
      [t("Cached"), requests.some((each) => each.cached), total("cached", Format.compact)],
      [t("New"), requests.length, total("fresh", Format.compact)],
      [t("Output"), requests.length, total("output", Format.compact)],
      [t("Cost"), requests.some((each) => each.cost !== null), total("cost", Format.money)],
    ];
    const columns = offered.filter(([, isKnown]) => isKnown);
    const body = el("tbody");
    const status = el("span", { class: "caption", role: "status" });
    const earlier = Widgets.button(t("Earlier"), () => draw(offset - PAGE_LENGTH), "small");
    const later = Widgets.button(t("Later"), () => draw(offset + PAGE_LENGTH), "small");
    const heading = el(
      "tr",
      null,
      el("th", { class: "numeric" }, t("Step")),
      el("th", null, t("What")),
      columns.map(([name]) => el("th", { class: "numeric" }, name)),
    );
    const element = el(
      "div",
      { class: "step-table", hidden: true },
      el("table", { class: "table dense" }, el("thead", null, heading), body),
      el("div", { class: "toolbar" }, status, el("span", { class: "push" }), earlier, later),
    );
    let offset = 0;

    /** @param {number} step */
    const row = (step) =>
      el(
        "tr",
        null,
        el("th", { class: "numeric", scope: "row" }, Format.number(step)),
        stepCell(labels, step, timeline.failed.has(step)),
        columns.map(([name, , value]) =>
          el("td", { class: "numeric", "data-label": name }, value(step)),
        ),
      );

    function draw(from = 0) {
      if (element.hidden) return;
      const { first, after } = viewport.steps();
      offset = from;
      const [start, end] = [first + offset, Math.min(after, first + offset + PAGE_LENGTH)];
      Dom.fill(
        body,
        Array.from({ length: end - start }, (_, i) => row(start + i)),
      );
      status.textContent =
        end > start
          ? t("Steps {first} to {last}", { first: start, last: end - 1 })
          : t("No step began in this stretch.");
      earlier.hidden = later.hidden = after - first <= PAGE_LENGTH;
      [earlier.disabled, later.disabled] = [offset === 0, end === after];
    }

    viewport.onChange(draw);
    return { element, draw };
  }

  return { stepCell, create };
})();
