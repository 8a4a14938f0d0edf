/* global BuiltHtml, Colours, DiffLines, Dom, Format, ProseExtras, Site, Spans, TextView, Widgets, t */
"use strict";

/** Draws each `view` of render/session/parts.py. */
const PartViews = (() => {
  /** @type {(part: StepPart, name: string) => HTMLElement} */
  const paragraph = ({ text }, name) => Dom.el("p", { class: name }, Spans.visible(text));

  /** @type {(label: string, part: StepPart, name: string) => HTMLElement} */
  const labelled = (label, { text }, name) =>
    Dom.el("p", { class: name }, Dom.el("b", null, label), " ", Spans.visible(text));

  /**
   * What became of a file, and how many lines changed.
   * @param {StepPart} part
   */
  function editFacts({ action = "update", movedTo, added = 0, removed = 0 }) {
    const label = { create: t("New file"), delete: t("Deleted"), update: "" }[action];
    return [
      movedTo && Dom.el("code", null, "→ ", Spans.visible(movedTo)),
      label && Widgets.badge(label),
      added + removed > 0 && Widgets.lineCounts(added, removed),
    ];
  }

  /** @param {StepPart} part */
  function file(part) {
    const path = Dom.el("code", null, Spans.visible(part.path ?? ""));
    return Dom.el("p", { class: "file", title: part.text }, path, editFacts(part));
  }

  /** @param {StepPart} part */
  async function code(part) {
    const lines = await Colours.code(part.text, Colours.languageOf(part.path ?? ""));
    lines.forEach((line, place) => (line.numbers = String((part.line ?? 1) + place)));
    return TextView.create(lines, { head: 20, tail: 4, class: "numbered" });
  }

  /** @param {StepPart} part */
  function argumentList({ text }) {
    const lines = Spans.lines([{ text }]);
    for (const line of lines) {
      const name = /^ *[\w-]+:(?= |$)/.exec(line.text);
      line.spans = name ? [{ start: 0, end: name[0].length, class: "muted" }] : [];
    }
    return TextView.create(lines, { class: "arguments" });
  }

  /** @param {StepPart} part */
  async function output(part) {
    const isJson = !part.ansi && /^\s*(\{\s*"|\[\s*[{"])/.test(part.text);
    const lines = await (isJson ? Colours.code(part.text, "json") : Colours.terminal(part));
    return TextView.create(lines, { class: "output" });
  }

  /** @param {StepPart} part */
  function markdown({ html = "", role }) {
    const element = Dom.el("div", { class: `prose ${role ?? ""}` }, BuiltHtml.parse(html));
    ProseExtras.enhance(element);
    return element;
  }

  /** @param {StepPart} part */
  function todo({ text, state = "pending" }) {
    const states = { pending: t("To do"), in_progress: t("In progress"), completed: t("Done") };
    const mark = Dom.el("span", { role: "img", "aria-label": states[state] });
    return Dom.el("p", { class: `todo ${state}` }, mark, text);
  }

  /** @param {StepPart} part */
  function option({ text, chosen }) {
    const mark = Dom.el("span", chosen ? { role: "img", "aria-label": t("Chosen") } : null);
    return Dom.el("p", { class: `option ${chosen ? "chosen" : ""}` }, mark, text);
  }

  /** @param {StepPart} part */
  function attachment({ view, text, src, size, withheld }) {
    const name = text || t("An attachment");
    const values = { name, size: Format.size(size) };
    let content;
    if (withheld) {
      content = t("{name} is left out of this copy.", values);
    } else if (!src) {
      content = size
        ? t("{name} ({size}) is left out, as its type is not safe to show.", values)
        : t("{name} is not in the log.", values);
    } else if (view === "image") {
      const image = Dom.el("img", { src: Site.url(src), alt: name });
      content = Dom.el("a", { href: Site.url(src) }, image);
      Site.packed?.holdImages(content);
    } else {
      content = Dom.el("a", { href: Site.url(src), download: true }, `${name} (${values.size})`);
    }
    return Dom.el("p", { class: "media" }, content);
  }

  /** @type {Record<string, (part: StepPart) => HTMLElement | Promise<HTMLElement>>} */
  const VIEWS = {
    description: (part) => paragraph(part, "description"),
    target: ({ text }) => TextView.create(Spans.lines([{ text }]), { class: "target" }),
    command: async ({ text }) =>
      TextView.create(await Colours.code(text, "bash"), { head: 40, class: "command" }),
    arguments: argumentList,
    markdown,
    file,
    diff: async ({ text, path = "" }) =>
      TextView.create(await DiffLines.of(text, path), { head: 60, class: "numbered diff" }),
    todo,
    question: (part) => paragraph(part, "question"),
    option,
    answer: (part) => labelled(t("Answer"), part, "answer"),
    feedback: (part) => labelled(t("The user said"), part, "feedback"),
    code,
    note: ({ text }) =>
      TextView.create(Spans.lines([{ text }]), { head: 2, tail: 0, class: "muted" }),
    output,
    image: attachment,
    document: attachment,
    text: ({ text }) => TextView.create(Spans.lines([{ text: text.trim() }]), { head: 40 }),
  };

  const PARAGRAPHS = ["description", "todo", "question", "option", "answer", "feedback"];
  const LONGEST_PARAGRAPH = 20_000;

  /**
   * A view that this theme does not know shows as text, which folds. So does a huge paragraph.
   * @param {StepPart} part
   */
  async function draw(part) {
    const isHuge = part.text.length > LONGEST_PARAGRAPH && PARAGRAPHS.includes(part.view);
    return ((!isHuge && VIEWS[part.view]) || VIEWS.text)(part);
  }

  return { draw, editFacts };
})();
