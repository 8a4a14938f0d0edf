/* global ContextChart, Dom, Site, StepLabels, StepTable, Timeline, TimelineChart,
   TimeWindow, VitalsFigures, Widgets, t */
"use strict";

/** What the Vitals tab shows: where a session's time and tokens went. */
const Vitals = (() => {
  /** @param {[string, string, unknown][]} entries each has a swatch, a name and whether it occurs */
  const legend = (entries) =>
    Dom.el(
      "ul",
      { class: "vitals-legend" },
      entries.map(
        ([key, name, occurs]) =>
          Boolean(occurs) &&
          Dom.el("li", { "data-swatch": key, style: `--swatch:var(--${key})` }, name),
      ),
    );

  /**
   * @param {TimelineViewport} viewport
   * @param {(isTable: boolean) => void} setTable
   */
  function controls(viewport, setTable) {
    const { el } = Dom;
    const skip = el("input", { type: "checkbox", checked: true });
    skip.onchange = () => viewport.setSkipsIdle(skip.checked);
    const whileZoomed = [
      Widgets.button(t("Show all"), viewport.reset, "quiet small"),
      Widgets.iconButton("chevron-left", t("Pan left"), () => viewport.select(-0.5, 0.5)),
      Widgets.iconButton("chevron-right", t("Pan right"), () => viewport.select(0.5, 1.5)),
      Widgets.iconButton("minus", t("Zoom out"), () => viewport.zoom(0.5)),
    ];
    const zoomIn = Widgets.iconButton("plus", t("Zoom in"), () => viewport.zoom(2));
    let isTable = false;
    const views = Widgets.segmented(
      t("Views"),
      [
        [false, t("Chart")],
        [true, t("Table")],
      ],
      () => isTable,
      (chosen) => setTable((isTable = chosen)),
    );

    function showZoom() {
      const hadFocus = whileZoomed.some((button) => button === document.activeElement);
      for (const button of whileZoomed) button.disabled = !viewport.isZoomed();
      if (hadFocus && !viewport.isZoomed()) zoomIn.focus();
    }

    viewport.onChange(showZoom);
    showZoom();
    return [
      el("div", { class: "zoom" }, whileZoomed, zoomIn),
      viewport.hasPauses && el("label", { class: "check" }, skip, t("Skip idle")),
      views.element,
    ];
  }

  /**
   * @param {SessionPageApi} page
   * @param {SessionTimeline} timeline
   * @param {AbortSignal} signal
   */
  function draw({ transcript }, timeline, signal) {
    const { el } = Dom;
    /** @param {ChartSpot} spot */
    function open({ step, subagent }) {
      Site.go(step === null ? `sessions/${subagent?.key}.html` : `${Site.path()}#s${step}`);
    }
    const vitals = { timeline, labels: StepLabels.create(transcript), open };
    const viewport = TimeWindow.create(timeline);
    const table = StepTable.create(vitals, viewport);
    const charts = el(
      "div",
      null,
      TimelineChart.create(vitals, viewport, signal),
      legend([
        ["blue", t("Prompt"), timeline.prompts.length],
        ["red", t("Failed"), timeline.failures.length],
        ["green", t("Commit"), timeline.commits.length],
        ["amber", t("Declined or interrupted"), timeline.stopped.size],
        ["faint", t("Thinking, events and waiting"), true],
        ["compaction", t("Compacted"), timeline.compactions.length],
        ["panel", t("Idle"), viewport.hasPauses],
        ["hint", t("Drag to zoom, click to open a step"), true],
      ]),
      timeline.requests.length > 0
        ? [
            el("h2", null, t("Context and tokens")),
            ContextChart.create(vitals, viewport, signal),
            legend([
              ["blue", t("New input"), true],
              ["cached", t("Read from the cache"), timeline.requests.some((each) => each.cached)],
              ["hint", t("A column for each model request"), true],
            ]),
          ]
        : el("p", { class: "caption no-tokens" }, t("This log records no token counts.")),
    );

    /** @param {boolean} isTable */
    function setTable(isTable) {
      [charts.hidden, table.element.hidden] = [isTable, !isTable];
      table.draw();
    }

    return [
      VitalsFigures.tiles(timeline),
      el(
        "section",
        null,
        el(
          "div",
          { class: "vitals-toolbar" },
          el("h2", null, t("Timeline")),
          controls(viewport, setTable),
        ),
        !timeline.timed &&
          el(
            "p",
            { class: "caption" },
            t("This log has no times, so its steps are evenly spaced."),
          ),
        charts,
        table.element,
      ),
      el(
        "div",
        { class: "rankings" },
        VitalsFigures.categories(timeline),
        VitalsFigures.slowestCalls(timeline, vitals.labels),
      ),
    ];
  }

  return { draw };
})();
