/* global Format, ThemeData */
"use strict";

/** The one way for interface text to reach a page. The English text is its own key. */
const Strings = (() => {
  /** @param {string} text */
  const isTranslated = (text) => Object.hasOwn(ThemeData.text, text);

  /**
   * Fill each `{name}`. Whole numbers get separators.
   * @param {string} text
   * @param {Record<string, string | number>} [values]
   */
  function t(text, values) {
    if (isTranslated(text)) text = ThemeData.text[text];
    if (!values) return text;
    return text.replace(/\{(\w+)\}/g, (_, name) => {
      const value = values[name];
      return Number.isInteger(value) ? Format.number(Number(value)) : String(value);
    });
  }

  /**
   * The singular or the plural, with the count as `{n}`. A translation needs only `many`.
   * @param {string} one
   * @param {string} many
   * @param {number} n
   * @param {Record<string, string | number>} [values]
   */
  const tn = (one, many, n, values) =>
    t(n === 1 && (isTranslated(one) || !isTranslated(many)) ? one : many, { n, ...values });

  return { t, tn };
})();

const { t, tn } = Strings;
