/* global Days, Format, Labels, ListFilters, t, tn */
"use strict";

/** How the session list names its filters, their values and its counts. */
const ListWords = (() => {
  /** @type {() => Record<string, string>} */
  const names = () => ({
    project: t("Project"),
    agent: t("Agent"),
    model: t("Model"),
    machine: t("Machine"),
    branch: t("Branch"),
    worktree: t("Worktree"),
    grade: t("Grade"),
    status: t("Status"),
    outcome: t("Outcome"),
    ending: t("How it ended"),
    prompts: t("Prompts"),
    messages: t("Messages"),
    calls: t("Tool calls"),
    minutes: t("Active minutes"),
    cost: t("Cost"),
    starred: t("Starred"),
    "needs-look": t("Needs a look"),
    "single-turn": t("Single-turn"),
    automated: t("Automated"),
    archived: t("Archived"),
    unreadable: t("Unreadable lines"),
  });

  /**
   * The labels of a facet whose values are fixed, in their order.
   * @param {string} facet
   * @returns {Map<string, string>}
   */
  function fixedValues(facet) {
    if (facet === "grade") return new Map([..."ABCDF", ""].map((g) => [g, g || t("Not graded")]));
    const isCoded = facet === "status" || facet === "outcome" || facet === "ending";
    return new Map(isCoded ? Object.entries(Labels[facet]()) : []);
  }

  /** @type {(facet: string, value: string, sessions: CatalogSession[]) => string} */
  function valueLabel(facet, value, sessions) {
    if (facet === "project") return Labels.project(value);
    if (facet === "agent") return sessions.find((s) => s.agent === value)?.agentLabel ?? value;
    return fixedValues(facet).get(value) ?? (value || t("Not recorded"));
  }

  /**
   * Put a fixed facet's items in its own order. Others stay as they are.
   * @template {{value: string}} T
   * @param {string} facet
   * @param {T[]} items
   */
  function inFacetOrder(facet, items) {
    const order = [...fixedValues(facet).keys()];
    return items.toSorted((a, b) => order.indexOf(a.value) - order.indexOf(b.value));
  }

  /** @param {number} hours */
  const recentLabel = (hours) =>
    hours > 24 && hours % 24 === 0
      ? t("Last {n} days", { n: hours / 24 })
      : tn("Last hour", "Last {n} hours", hours);

  /**
   * The words for one parameter of the URL, or null if it filters nothing.
   * @param {string} parameter
   * @param {string} value
   * @param {CatalogSession[]} sessions
   */
  function describe(parameter, value, sessions) {
    const [, prefix, key] = parameter.match(/^(not-|min-|max-|)(.*)$/s) ?? [];
    const name = names()[key];
    if (Object.hasOwn(ListFilters.FACETS, key) && (!prefix || prefix === "not-")) {
      const values = { name, value: valueLabel(key, value, sessions) };
      return prefix ? t("{name}: not {value}", values) : t("{name}: {value}", values);
    }
    if (Object.hasOwn(ListFilters.FLAGS, parameter)) {
      if (value === "hide") return t("Without: {name}", { name });
      return value === "only" ? name : null;
    }
    if (parameter === "keys") {
      return tn("{n} chosen session", "{n} chosen sessions", value.split(",").length);
    }
    if (Days.parse(value) !== null) return describeDay(parameter, value);
    const number = ListFilters.numberIn(new URLSearchParams({ value }), "value");
    if (number === null) return null;
    if (Object.hasOwn(ListFilters.RANGES, key) && (prefix === "min-" || prefix === "max-")) {
      return `${name} ${prefix === "min-" ? "≥" : "≤"} ${key === "cost" ? Format.DOLLARS : ""}${number}`;
    }
    return describeTime(parameter, number);
  }

  /** @type {(parameter: string, day: string) => string | null} */
  function describeDay(parameter, day) {
    const date = Format.dayLabel(day);
    if (parameter === "from") return t("From {date}", { date });
    if (parameter === "to") return t("Until {date}", { date });
    return parameter === "day" ? t("On {date}", { date }) : null;
  }

  /** @type {(parameter: string, number: number) => string | null} */
  function describeTime(parameter, number) {
    if (parameter === "recent") return recentLabel(number);
    if (parameter === "hour") return `${Days.clock(number)}–${Days.clock(number + 1)}`;
    return parameter === "weekday" ? (Days.weekdays()[number] ?? String(number)) : null;
  }

  /** @param {SessionCounts} counts */
  function countLabel({ sessions, subagents }) {
    const parts = [
      (sessions || !subagents) && tn("{n} session", "{n} sessions", sessions),
      subagents && tn("{n} subagent", "{n} subagents", subagents),
    ];
    return parts.filter(Boolean).join(", ");
  }

  return { names, fixedValues, valueLabel, inFacetOrder, recentLabel, describe, countLabel };
})();
