/* global Format, t */
"use strict";

/** How each kind of figure is written, in text and on an axis. */
const DashUnits = (() => {
  /**
   * Round values from 0 to at least `max`.
   * @param {number} max
   * @param {number} most steps
   * @param {number} finest step
   */
  function ticks(max, most, finest) {
    const rough = Math.max(max / most, finest);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
    return Array.from({ length: Math.max(1, Math.ceil(max / step)) + 1 }, (_, i) => i * step);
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
      const unit = [3600, 900, 60].find((seconds) => max > 2 * seconds) ?? 1;
      return ticks(max / unit, most, 1).map((value) => value * unit);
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
