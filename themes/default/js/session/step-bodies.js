/* global Chunks, Dom, Page, PartViews, StepData, Transcript, Transfer, Widgets, t */
"use strict";

/** What opens under a row, drawn from the text chunks the first time it is opened. */
const StepBodies = (() => {
  const INPUT = ["command", "target", "arguments", "diff"];
  const OUTPUT = ["output", "code"];
  /** @typedef {{element: HTMLElement, piece(number: number): Promise<(HTMLElement | null)[]>}} Body */
  /** @type {WeakMap<HTMLElement, Promise<Body>>} */
  const bodies = new WeakMap();
  /** @typedef {{container: HTMLElement, reveal(step: number, options?: {open: boolean}): Promise<HTMLElement | undefined>}} Steps */
  /** @type {WeakMap<Element, Promise<Steps>>} */
  const embedded = new WeakMap();

  /**
   * The element of a step that opens: the step itself, or a long message's button.
   * @param {HTMLElement} step
   */
  function foldOf(step) {
    const fold = step.matches("details") ? step : step.querySelector(":scope > .more");
    return /** @type {HTMLDetailsElement | null} */ (fold);
  }

  /** @param {HTMLElement} step */
  const sourceOf = (step) => (step.matches(".raw") ? "prose" : "tools");

  /**
   * Unfold a step, and wait until its body is drawn. Gives nothing if it has none.
   * @param {HTMLElement} step
   */
  async function open(step) {
    const fold = foldOf(step);
    if (!fold) return;
    const body = bodies.get(step) ?? draw(step, fold);
    bodies.set(step, body);
    body.catch(() => bodies.delete(step));
    fold.open = true;
    return body;
  }

  /**
   * @param {HTMLElement} step
   * @param {HTMLElement} fold
   * @returns {Promise<Body>}
   */
  async function draw(step, fold) {
    const { transcript, index } = Transcript.placeOf(step);
    const pieces = StepData.pieces(transcript.index, sourceOf(step), index);
    const agents = Dom.all(step, ":scope > .agent");
    const element = Dom.el("div", { class: "body" });
    const slots = pieces.map(() => Dom.el("div", { class: "piece" }));
    /** @type {StepPart[]} */
    const seen = [];
    /** @type {Promise<(HTMLElement | null)[]>[]} */
    const drawn = [];

    /** @param {number} number */
    async function drawPiece(number) {
      const parts = await pieces[number]();
      const views = await Promise.all(
        parts.map((p) => (p.view === "end" ? null : PartViews.draw(p))),
      );
      seen.push(...parts.map((part) => ({ ...part, text: "", ansi: "" })));
      Dom.fill(slots[number], views);
      return views;
    }

    /** @param {number} number */
    async function piece(number) {
      const views = await (drawn[number] ??= drawPiece(number));
      if (number + 1 < pieces.length && !drawn[number + 1]) offer(number + 1);
      return views;
    }

    /** @param {number} number */
    function offer(number) {
      const label = t("Show part {n} of {all}", { n: number + 1, all: pieces.length });
      const onclick = () => Page.reportFailure(piece(number));
      Dom.fill(slots[number], Dom.el("button", { class: "gap", onclick }, label));
    }

    if (pieces.length) await Promise.all([piece(pieces.length - 1), piece(0)]);
    Dom.fill(element, slots, step.matches(".call") && footer(step, seen, pieces));
    await Promise.all(agents.map(embed));
    // A subagent's own steps begin with the same instruction, and end with the same answer.
    const summary = Dom.el("summary", null, t("The call and its result"));
    fold.append(agents.length ? Dom.el("details", { class: "more" }, summary, element) : element);
    return { element, piece };
  }

  /**
   * @param {HTMLElement} step
   * @param {StepPart[]} parts
   * @param {StepPiece[]} pieces
   */
  function footer(step, parts, pieces) {
    /** @type {(views: string[], role: string) => (part: StepPart) => boolean} */
    const picker = (views, role) => (part) => views.includes(part.view) || part.role === role;
    // What is copied must paste as it is, so a command comes without its other arguments.
    const main = ["command", "diff"].find((view) => parts.some((part) => part.view === view));
    const [isInput, isOutput] = [picker(main ? [main] : INPUT, "input"), picker(OUTPUT, "output")];

    /** @type {(label: string, wanted: (part: StepPart) => boolean, separator?: string) => DomChild} */
    function copyButton(label, wanted, separator) {
      const copy = async () => Transfer.copy(await StepData.text(pieces, wanted, separator));
      const onclick = () => Page.reportFailure(copy());
      return (
        parts.some(wanted) && Widgets.button([Dom.icon("copy"), label], onclick, "quiet small")
      );
    }

    const end = parts.find(({ view }) => view === "end");
    const facts = [
      end?.name,
      end?.exit !== undefined && t("exit {code}", { code: String(end.exit) }),
      step.matches(".pending") && t("The log holds no result."),
      end?.empty && t("No output."),
      end?.unrecorded && t("This agent does not record results."),
      end?.incomplete && t("The log holds only part of the output."),
    ];
    return Dom.el(
      "footer",
      null,
      Dom.el("span", null, facts.filter(Boolean).join(" · ")),
      copyButton(t("Copy input"), isInput, "\n"),
      copyButton(t("Copy output"), isOutput),
    );
  }

  /**
   * @param {HTMLElement} agent the link to a subagent's page, which gains its steps
   * @returns {Promise<Steps>}
   */
  function embed(agent) {
    async function draw() {
      const { segments, index } = await Chunks.load(`${agent.dataset.key}-h0`);
      const container = Dom.el("div", { class: "transcript nested" });
      const link = Dom.find(agent, "a");
      link.title = link.textContent;
      link.textContent = t("Open this subagent's page");
      Dom.fill(agent, link, container);
      return Transcript.create(container, index, segments);
    }
    const steps = embedded.get(agent) ?? draw();
    embedded.set(agent, steps);
    steps.catch(() => embedded.delete(agent));
    return steps;
  }

  /**
   * Unfold a subagent inside its parent, and give its steps.
   * @param {Steps} parent
   * @param {{key: string, step: number}} place
   */
  async function openSubagent(parent, { key, step }) {
    const call = await parent.reveal(step, { open: true });
    const agent = Dom.find(call ?? parent.container, `.agent[data-key="${key}"]`);
    Transcript.unfoldAround(agent);
    return embed(agent);
  }

  /** @param {Event} event draws what the reader has just unfolded */
  function onToggle({ target }) {
    if (!(target instanceof HTMLDetailsElement && target.open)) return;
    const step = /** @type {HTMLElement | null} */ (target.closest("[data-step]"));
    const drawing = step && foldOf(step) === target ? open(step) : null;
    Page.reportFailure(Promise.all([drawing, ...Dom.all(target, ":scope > .agent").map(embed)]));
  }

  return { open, openSubagent, onToggle, foldOf, sourceOf };
})();
