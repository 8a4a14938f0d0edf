/* eslint-disable no-misleading-character-class -- a combining mark counts as a letter of its own */
"use strict";

/** What a word is, and its tokens in the index. search/words.py does the same to sessions. */
const SearchWords = (() => {
  const TOKEN_LETTERS = 16;
  /** The insides of character classes. */
  const WORD = "0-9A-Za-z_\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02af\\u0300-\\u052f\\u1e00-\\u1fff";
  const PAIRED =
    "\\u0530-\\u1dff\\u2c00-\\u2dff\\u3005-\\u3007\\u3040-\\ud7ff\\uf900-\\ufdff\\ufe70-\\ufefc" +
    "\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a\\uff66-\\uffdc" +
    "\\u{10000}-\\u{1efff}\\u{20000}-\\u{3ffff}";
  const RUNS = new RegExp(`([${WORD}]+)|[${PAIRED}]+`, "gu");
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

  /** @param {string[]} characters */
  function encode(characters) {
    const escaped = characters.map((character) => {
      const code = character.codePointAt(0) ?? 0;
      if (code < 0x80) return character;
      const hex = code.toString(16);
      return code < 0x100 ? `x${hex}` : `u${hex.padStart(code > 0xffff ? 8 : 4, "0")}`;
    });
    // The index ends each token with a zero.
    return escaped.join("").replaceAll("0", "o");
  }

  /**
   * Tokens that any text has if it holds `text` from the start of a word or of a word's part.
   * @param {string} text in NFC
   * @param {boolean} closed whether its last word must end where `text` does
   * @returns {SearchToken[]}
   */
  function tokens(text, closed) {
    return [...text.matchAll(RUNS)].flatMap(({ 0: run, 1: word, index }) => {
      if (word) {
        const letters = [...word.replaceAll("_", "")].slice(0, TOKEN_LETTERS).map(fold);
        const whole = closed || index + run.length < text.length;
        return letters.length ? [{ text: encode(letters), whole }] : [];
      }
      const characters = [...run];
      if (characters.length === 1) return [{ text: encode(characters), whole: false }];
      return characters.slice(1).map((next, i) => ({
        text: encode([characters[i], next]),
        whole: true,
      }));
    });
  }

  return { WORD, variants, tokens };
})();
