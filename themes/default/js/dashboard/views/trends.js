/* global DashCharts, DashEvidence, DashMentions, DashNotes, DashPanel, DashPeriods, DashSum, DashTerms, DashTimeline, DashTip, DashUnits, Dom, Page, Toast, Widgets, t, tn */
"use strict";

/** How often the reader's terms come up in prompts and replies. */
const DashTrends = (() => {
  /** Painting the bar for every session would slow the reading down. */
  const PROGRESS_STEPS = 40;

  /**
   * A trend wants all time.
   * @type {NonNullable<DashPageSpec["period"]>}
   */
  const period = (asked) => asked ?? DashPeriods.ALL;

  const suggestions = () => [
    t("test|tests"),
    t("bug|bugs|fix"),
    t("refactor|refactoring"),
    t("sorry|apologize|you're right"),
  ];

  /** @param {ListState} state */
  const termsIn = (state) =>
    DashTerms.tidy(state.params.getAll("term")).slice(0, DashTerms.MOST_TERMS);

  /** @type {(state: ListState, terms: string[]) => void} */
  function setTerms(state, terms) {
    if (terms.length > DashTerms.MOST_TERMS) {
      Toast.show(
        t("A chart holds {n} terms. Remove one to add another.", { n: DashTerms.MOST_TERMS }),
      );
    }
    state.change((params) => {
      params.delete("term");
      for (const term of terms.slice(0, DashTerms.MOST_TERMS)) params.append("term", term);
    });
  }

  /** @type {(state: ListState, typed: string[]) => void} */
  const add = (state, typed) => setTerms(state, DashTerms.tidy([...termsIn(state), ...typed]));

  /** @type {(state: ListState, terms: string[]) => HTMLElement} */
  function form(state, terms) {
    const { el } = Dom;
    const input = el("input", {
      ...{ class: "field", autocomplete: "off", autocapitalize: "off", spellcheck: "false" },
      ...{ "aria-label": t("Terms"), placeholder: t("flaky, timeout|timed out") },
    });
    /** @param {SubmitEvent} event */
    function onsubmit(event) {
      event.preventDefault();
      const typed = input.value.split(",");
      input.value = "";
      add(state, typed);
    }
    const chips = terms.map((term, rank) => {
      const chip = Widgets.removableChip(term, () => setTerms(state, terms.toSpliced(rank, 1)));
      chip.prepend(DashTip.swatch(DashCharts.colour(rank)));
      chip.classList.remove("active");
      chip.setAttribute("type", "button");
      return chip;
    });
    const hint = t(
      "Whole words, in any case. Separate terms with commas, and variants of one with |",
    );
    return el(
      "form",
      { class: "dash-terms", "data-panel": "terms", onsubmit },
      el("div", { class: "toolbar" }, input, el("button", { class: "button" }, t("Add"))),
      el("p", { class: "caption" }, hint),
      chips.length > 0 && el("div", { class: "chips" }, chips),
    );
  }

  /** @type {(dash: Dash, terms: string[], own: number[]) => DomChild} */
  function results(dash, terms, own) {
    const { archive, state } = dash;
    const { slots } = archive;
    const { count, decimal } = DashUnits;
    /** @param {number[]} rows */
    const messagesIn = (rows) =>
      DashSum.column(slots.prompts, rows) + DashSum.column(slots.replies, rows);
    const messages = messagesIn(own);
    const counted = terms.map((term, rank) => {
      const { bySlot } = DashMentions.of(slots, term);
      const rows = own.filter((row) => bySlot.has(row));
      /** @param {number[]} part */
      const sum = (part) => part.reduce((total, row) => total + (bySlot.get(row)?.count ?? 0), 0);
      const sessions = new Set(rows.map((row) => slots.session[row])).size;
      return {
        term,
        bySlot,
        rows,
        sum,
        sessions,
        total: sum(rows),
        colour: DashCharts.colour(rank),
      };
    });

    /** @type {(title: string, chosen: typeof counted, rows: number[]) => void} */
    function list(title, chosen, rows) {
      const found = rows.filter((row) => chosen.some(({ bySlot }) => bySlot.has(row)));
      const entries = [...Map.groupBy(found, (row) => slots.session[row])].map(
        ([session, part]) => {
          const there = chosen.filter(({ sum }) => sum(part));
          const weight = there.reduce((total, { sum }) => total + sum(part), 0);
          return {
            ...{ session, weight, value: tn("{n} mention", "{n} mentions", weight) },
            step: there
              .map(({ bySlot }) => bySlot.get(part[0])?.step)
              .find((step) => step !== undefined),
            detail: chosen.length > 1 && there.map(({ term }) => term).join(", "),
          };
        },
      );
      DashEvidence.open(
        dash,
        title,
        DashSum.ranked(entries, ({ weight }) => weight),
      );
    }

    const scale = DashPanel.choice(state, {
      ...{ name: "scale", label: t("Scale") },
      choices: [
        ["raw", t("Count")],
        ["rate", t("Per 1,000 messages")],
      ],
    });
    const isRate = scale.value === "rate";
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, slots, own);
    const sizes = parts.map(messagesIn);
    const series = counted.map(({ term, colour, sum }) => ({
      ...{ label: term, colour },
      values: parts.map((part, i) =>
        isRate ? DashSum.ratio(sum(part) * 1000, sizes[i]) : sum(part),
      ),
    }));
    const [first] = DashSum.ranked(counted, ({ total }) => total);
    const among = tn("There was {n} message.", "There were {n} messages.", messages);
    const answer = first.total
      ? tn("“{term}” came up once", "“{term}” came up {n} times", first.total, { term: first.term })
      : t("no mentions");
    return [
      DashNotes.lead(
        dash,
        answer,
        first.total ? among : t("No prompt or reply has these as whole words."),
      ),
      DashPanel.grid(
        first.total > 0 &&
          DashTimeline.panel(dash, {
            ...{ id: "mentions", title: t("Mentions"), controls: [scale.control, axis.control] },
            ...{ axis, series, unit: isRate ? decimal : count, height: 320 },
            ...{ asLines: true, alwaysLists: true },
            extra: { label: t("Messages"), unit: count, values: sizes },
            isEmpty: (i) => !sizes[i],
            list: (i) => list(axis.buckets[i].label, counted, parts[i]),
          }),
        DashPanel.create(dash, {
          ...{ id: "term-totals", title: t("Terms") },
          table: () => ({
            rows: counted,
            pick: (each) => list(each.term, [each], each.rows),
            columns: [
              {
                label: t("Term"),
                value: (each) => each.term,
                cell: (each) => [DashTip.swatch(each.colour), " ", each.term],
              },
              { label: t("Mentions"), unit: count, value: (each) => each.total },
              {
                ...{ label: t("Per 1,000 messages"), unit: decimal, minor: true },
                value: (each) => DashSum.ratio(each.total * 1000, messages),
              },
              { label: t("Sessions"), unit: count, value: (each) => each.sessions, minor: true },
            ],
          }),
        }),
      ),
    ];
  }

  /** @type {(dash: Dash, terms: string[]) => DomChild} */
  function whenCounted(dash, terms) {
    const { archive, scope, signal } = dash;
    const { slots } = archive;
    const own = scope.rows.filter((row) => !archive.sessions[slots.session[row]].parent);
    const unread = DashMentions.unread(archive, DashSum.sessionsIn(archive, own), terms);
    if (!unread.length) return results(dash, terms, own);
    const label = tn("Reading {n} session…", "Reading {n} sessions…", unread.length);
    const bar = Dom.el("progress", { max: unread.length, value: 0, "aria-label": label });
    const place = Dom.el(
      "div",
      { class: "dash-view" },
      Dom.el("p", { class: "dash-progress" }, label, bar),
    );
    const stride = Math.ceil(unread.length / PROGRESS_STEPS);
    const onProgress = (/** @type {number} */ done) => done % stride || (bar.value = done);
    const counting = DashMentions.count(archive, unread, terms, { signal, onProgress });
    Page.reportFailure(
      counting.then(
        () => {
          if (signal.aborted) return;
          Dom.fill(place, results(dash, terms, own));
          DashPanel.drawCharts(place);
        },
        (error) => {
          const retry = Widgets.button(t("Try again"), () => dash.state.set({}));
          Dom.fill(place, Widgets.empty(t("A session could not be read"), error.message, retry));
        },
      ),
    );
    return place;
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { state } = dash;
    const terms = termsIn(state);
    if (terms.length) return [form(state, terms), whenCounted(dash, terms)];
    return [
      form(state, terms),
      Widgets.empty(
        t("Which words come and go?"),
        t(
          "Type up to {n} terms to chart them across prompts and replies, or start with one of these.",
          {
            n: DashTerms.MOST_TERMS,
          },
        ),
        suggestions().map((term) => Widgets.button(term, () => add(state, [term]))),
      ),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "trends", label: t("Trends"), needs: ["turns"], draw });

  return { view, period };
})();
