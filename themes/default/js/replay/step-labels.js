/* global BuiltHtml, Chunks, Dom, Series */
"use strict";

/** A line of text for any step, taken from its row, without adding rows to the page. */
const StepLabels = (() => {
  const LENGTH = 160;

  /** @param {Element} row */
  function read(row) {
    /** @param {string} selector */
    const text = (selector) => row.querySelector(`:scope > ${selector}`)?.textContent ?? "";
    const isMessage = row.matches(".prompt, .reply");
    const title = isMessage ? "" : text(":first-child > span");
    const code = isMessage ? "" : text(":first-child > code");
    const blocks = isMessage ? Dom.all(row, ":scope > .prose > *").slice(0, 4) : [];
    const words = blocks.map((block) => block.textContent).join(" ") || title || code;
    const line = words.slice(0, 4 * LENGTH).replace(/\s+/g, " ");
    return {
      verb: text(":first-child > b"),
      text: line.length > LENGTH ? `${line.slice(0, LENGTH).toWellFormed()}…` : line,
      isCode: !title && Boolean(code),
      result: isMessage ? "" : text(":first-child > i"),
    };
  }

  /** @typedef {ReturnType<typeof read>} Label */

  /** @param {TranscriptView} transcript */
  function create({ index, element }) {
    /** @type {Map<number, Promise<Map<number, Label>>>} */
    const segments = new Map();

    /** @param {number} number */
    async function readSegment(number) {
      const { html } = await Chunks.load(`${index.key}-h${number}`, { keep: false });
      const rows = Dom.all(BuiltHtml.parse(html), "[id]");
      return new Map(rows.map((row) => [Number(row.id.slice(1)), read(row)]));
    }

    /** @param {number} step */
    async function of(step) {
      const row = element(step);
      if (row) return read(row);
      const number = Series.countUpTo(index.segments, step) - 1;
      const labels = segments.get(number) ?? readSegment(number);
      segments.set(number, labels);
      labels.catch(() => segments.delete(number));
      return (await labels).get(step);
    }

    /** @param {number} step whether its label needs no chunk loaded */
    const isAtHand = (step) =>
      Boolean(element(step)) || segments.has(Series.countUpTo(index.segments, step) - 1);

    return { of, isAtHand };
  }

  /** @param {Label | undefined} label */
  const draw = (label) =>
    label && [
      label.verb && [Dom.el("b", null, label.verb), " "],
      Dom.el(label.isCode ? "code" : "span", null, label.text),
    ];

  return { create, draw };
})();
