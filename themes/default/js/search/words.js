/* eslint-disable no-misleading-character-class -- a combining mark counts as a letter of its own */
"use strict";

/** What a word is, and what the index holds of it. search/words.py does the same to sessions. */
const SearchWords = (() => {
  const TOKEN_LETTERS = 16;
  const HEAD_LETTERS = 3;
  const DIGITS_AS = "oqzjxkvwyf";
  /** The insides of character classes. */
  const WORD = "0-9A-Za-z_\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02af\\u0300-\\u052f\\u1e00-\\u1fff";
  const CASELESS =
    "\\u0530-\\u1dff\\u2c00-\\u2dff\\u3005-\\u3007\\u3040-\\ud7ff\\uf900-\\ufdff\\ufe70-\\ufefc" +
    "\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a\\uff66-\\uffdc" +
    "\\u{10000}-\\u{1efff}\\u{20000}-\\u{3ffff}";
  const RUNS = new RegExp(`([${WORD}]+)|[${CASELESS}]+`, "gu");
  /** @type {Record<string, string>} */
  const LOOKALIKES = { ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
  /** @type {Map<string, string>} */
  const lettersByBase = new Map();

  /** @param {string} letter one of `WORD` */
  function fold(letter) {
    const base = letter.normalize("NFD")[0].toLowerCase();
    return LOOKALIKES[base] ?? base;
  }

  /**
   * The letter in every case and with every accent.
   * @param {string} letter one of `WORD`
   */
  function variants(letter) {
    if (!lettersByBase.size) {
      const codes = [...Array(0x530).keys(), ...Array.from(Array(0x200), (_, i) => 0x1e00 + i)];
      for (const each of String.fromCharCode(...codes).match(new RegExp(`[${WORD}]`, "g")) ?? []) {
        // Text is searched in NFC, where the others do not occur.
        if (each !== each.normalize()) continue;
        lettersByBase.set(fold(each), (lettersByBase.get(fold(each)) ?? "") + each);
      }
    }
    return lettersByBase.get(fold(letter)) ?? letter;
  }

  /**
   * A word as the index spells it.
   * @param {string} word
   */
  const inAscii = (word) =>
    word
      .replace(/[\u0300-\u036f]/g, "")
      .replace(/[^]/g, fold)
      .replace(/[^ -~]/g, (letter) => String.fromCharCode(97 + (letter.charCodeAt(0) % 26)));

  /**
   * A word for each character of a caseless script, which runs on into the next character.
   * @param {string} run
   */
  function overlappingPairs(run) {
    const units = run.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
    return units.map((unit, i) => `u${unit}${units[i + 1] ?? ""}`);
  }

  /**
   * Tokens that any text has if it holds `text` from the start of a word or of a word's part.
   * @param {string} text in NFC
   * @param {boolean} closed whether its last word must end where `text` does
   * @returns {SearchToken[]}
   */
  function tokens(text, closed) {
    /** @type {(word: string, whole: boolean) => SearchToken} */
    const token = (word, whole) => ({
      text: word
        .replaceAll("_", "")
        .slice(0, TOKEN_LETTERS)
        .replace(/\d/g, (digit) => DIGITS_AS[Number(digit)]),
      whole,
    });
    return [...text.matchAll(RUNS)]
      .flatMap(({ 0: run, 1: word, index }) => {
        if (word) return token(inAscii(word), closed || index + run.length < text.length);
        const pairs = overlappingPairs(run);
        if (pairs.length === 1) return token(pairs[0], false);
        return pairs.slice(0, -1).map((pair) => token(pair, true));
      })
      .filter((each) => each.text);
  }

  /**
   * The pairs of words that follow each other wherever `text` is, as `pair_filter` numbers them.
   * @param {string} text in NFC
   * @param {boolean} openStart whether its first word may be the end of a longer one
   * @param {boolean} openEnd whether its last word may be the start of a longer one
   */
  function pairs(text, openStart, openEnd) {
    const words = [...text.matchAll(RUNS)].flatMap(({ 0: run, 1: word, index }) => {
      if (!word) return overlappingPairs(run);
      const spelled = inAscii(word);
      const isUnsure =
        (openStart && index === 0) ||
        (openEnd && index + run.length === text.length && spelled.length < HEAD_LETTERS);
      return spelled && !isUnsure ? spelled : [];
    });
    const heads = words.map((word) =>
      [...word.slice(0, HEAD_LETTERS)].reduceRight((sum, c) => sum * 256 + c.charCodeAt(0), 0),
    );
    return heads.slice(1).map((head, i) => (BigInt(head) << 32n) + BigInt(heads[i]));
  }

  /**
   * False only if the text that the filter was made from lacks the pair.
   * @param {string} filter
   * @param {bigint} pair
   */
  function mayHave(filter, pair) {
    const bit = Number(pair % BigInt(filter.length * 4 - 1));
    return Boolean(parseInt(filter[bit >> 2], 16) & (8 >> (bit % 4)));
  }

  return { WORD, variants, tokens, pairs, mayHave };
})();
