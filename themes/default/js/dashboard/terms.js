"use strict";

/** The terms of the Trends page, and counting them in a session's prose. */
const DashTerms = (() => {
  const MOST_TERMS = 12;
  const LONGEST_TERM = 200;
  // These scripts put no spaces between words, so their letters neither need nor prevent a break.
  const UNSPACED =
    "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\u30fc";
  const LETTER = `[[\\p{L}\\p{M}\\p{N}_]--[${UNSPACED}]]`;
  const [STARTS_WORD, ENDS_WORD] = [`^${LETTER}`, `${LETTER}$`].map((p) => new RegExp(p, "v"));

  /** @param {string} term */
  const variantsOf = (term) =>
    term
      .normalize()
      .slice(0, LONGEST_TERM)
      .toWellFormed()
      .split("|")
      .map((variant) => variant.trim().replace(/\s+/g, " "))
      .filter(Boolean);

  /**
   * Each term once, tidied, however many there are.
   * @param {string[]} typed
   */
  function tidy(typed) {
    const terms = typed.map((term) => variantsOf(term).join("|")).filter(Boolean);
    const folded = terms.map((term) => term.toLowerCase());
    return terms.filter((_, i) => folded.indexOf(folded[i]) === i);
  }

  /**
   * Gives how often a text in NFC has any variant as whole words, in any letter case.
   * @param {string} term
   * @returns {(text: string) => number}
   */
  function counter(term) {
    const variants = variantsOf(term).sort((a, b) => b.length - a.length);
    const patterns = variants.map((variant) => {
      const literal = variant.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "\\s+");
      const [before, after] = [STARTS_WORD.test(variant), ENDS_WORD.test(variant)];
      // Looking back only after the letters have matched is many times quicker.
      return literal + (before ? `(?<!${LETTER}${literal})` : "") + (after ? `(?!${LETTER})` : "");
    });
    const pattern = new RegExp(patterns.join("|"), "giv");
    return (text) => text.match(pattern)?.length ?? 0;
  }

  /**
   * The slot in which a prompt or reply was counted as a message.
   * @param {Pick<DashSlots, "quarter" | "step" | "prompts" | "replies" | "model" | "models">} slots
   * @param {number[]} rows the session's slots
   * @returns {(message: {step: number, kind: string, at: number | null, model?: string}) => number | undefined}
   */
  function slotFinder(slots, rows) {
    const byQuarter = Map.groupBy(rows, (row) => slots.quarter[row]);
    return ({ step, kind, at, model }) => {
      const counts = kind === "prompt" ? slots.prompts : slots.replies;
      const near = (at !== null && byQuarter.get(Math.floor(at / 900))) || rows;
      const possible = near.filter((row) => counts[row]);
      const same = possible.filter((row) => slots.models[slots.model[row]] === model);
      const likely = same.length ? same : possible;
      return likely.findLast((row) => slots.step[row] <= step) ?? likely[0];
    };
  }

  return { MOST_TERMS, tidy, counter, slotFinder };
})();
