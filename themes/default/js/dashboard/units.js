/* global Format, t */
"use strict";

/** How each kind of figure is written, in text and on an axis. */
const DashUnits = (() => {
  const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];

  /** @type {(step: number, max: number) => number[]} from 0 to at least `max` */
  const multiples = (step, max) =>
    Array.from({ length: Math.max(1, Math.ceil(max / step)) + 1 }, (_, i) => i * step);

  /**
   * Round values from 0 to at least `max`.
   * @param {number} max
   * @param {number} most steps
   * @param {number} finest step
   */
  function ticks(max, most, finest) {
    const rough = Math.max(max / most, finest);
    const power = 10 ** Math.floor(Math.log10(rough));
    return multiples(power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10), max);
  }

  /** @type {DashUnit} */
  const count = {
    format: Format.number,
    ticks: (max, most) => ticks(max, most, 1),
    tick: Format.compact,
  };

  /** @type {DashUnit} */
  const decimal = {
    format: (value) => (value === null || value >= 100 ? Format.number(value) : value.toFixed(1)),
    ticks: (max, most) => ticks(max, most, 0.1),
    tick: Format.compact,
  };

  /** @type {DashUnit} */
  const money = {
    format: Format.money,
    csv: "USD",
    ticks: (max, most) => ticks(max, most, 0.01),
    tick: (value) => (value % 1 ? Format.money(value) : Format.DOLLARS + Format.compact(value)),
  };

  /** @type {DashUnit} */
  const duration = {
    format: Format.duration,
    csv: "seconds",
    ticks(max, most) {
      const step = CLOCK_STEPS.find((seconds) => max <= seconds * most);
      return step ? multiples(step, max) : ticks(max / 3600, most, 1).map((hours) => hours * 3600);
    },
    tick: (value) => (value ? Format.duration(value) : "0"),
  };

  /** @type {DashUnit} */
  const percent = {
    format: Format.percent,
    csv: "0 to 1",
    ticks: (max, most) => ticks(max * 100, most, 1).map((value) => value / 100),
    tick: Format.percent,
  };

  /** @type {DashUnit} */
  const tokens = { ...count, format: Format.compact };

  /** @type {() => Record<"cost" | "sessions" | "messages" | "active", DashMeasure>} */
  const measures = () => ({
    cost: { label: t("Cost"), unit: money, of: (sums) => sums.cost },
    sessions: { label: t("Sessions"), unit: count, of: (sums) => sums.sessions },
    messages: { label: t("Messages"), unit: count, of: (sums) => sums.messages },
    active: { label: t("Active time"), unit: duration, of: (sums) => sums.active },
  });

  return { count, decimal, money, duration, percent, tokens, measures };
})();
