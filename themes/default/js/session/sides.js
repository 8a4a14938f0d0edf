/* global BuiltHtml, Chunks, Dialog, Dom, Page, Transfer, Widgets, t */
"use strict";

/** The outline and the rail: beside the transcript where there is room, and otherwise in sheets. */
const Sides = (() => {
  /**
   * Complete a list that the page holds only the start of.
   * @param {string} key
   * @param {string} name
   */
  async function complete(key, name) {
    const list = document.querySelector(`[data-list=${name}][data-partial]`);
    if (!list) return;
    const rest = await Chunks.load(`${key}-lists`);
    if (list.hasAttribute("data-partial")) list.append(BuiltHtml.parse(rest[name]));
    list.removeAttribute("data-partial");
  }

  /**
   * Complete a list, and unfold it.
   * @param {string} key
   * @param {string} name
   */
  async function showRest(key, name) {
    await complete(key, name);
    document.querySelector(`[data-rest=${name}]`)?.remove();
  }

  /**
   * @param {HTMLElement} side
   * @param {string} icon
   * @param {string} title
   */
  function sheetButton(side, icon, title) {
    const button = Widgets.iconButton(icon, title, () => {
      const place = document.createComment("");
      side.replaceWith(place);
      const dialog = Dialog.open({ title, body: side, class: "sheet" });
      dialog.addEventListener("close", () => place.replaceWith(side));
      dialog.addEventListener("click", ({ target }) => {
        if (target instanceof Element && target.closest("a")) dialog.close();
      });
    });
    button.classList.add(`opens-${side.classList[0]}`);
    return button;
  }

  /**
   * The id and the resume command are on the first screen too, however long the rail is.
   * @param {SessionPageApi} page
   */
  function addCopyButtons({ root, rail }) {
    /** @type {Record<string, string>} */
    const inHeader = { id: t("ID"), resume: t("Resume") };
    const buttons = Dom.el("span", { class: "copies no-print" });
    for (const code of Dom.all(rail, "[data-fact]")) {
      const name = code.parentElement?.previousElementSibling?.textContent ?? "";
      const copy = () => Transfer.copy(code.textContent);
      code.title = code.textContent;
      code.after(Widgets.iconButton("copy", t("Copy: {name}", { name }), copy));
      const label = inHeader[code.dataset.fact ?? ""];
      if (label)
        buttons.append(
          Dom.el(
            "button",
            { title: code.title, "aria-label": t("Copy: {name}", { name }), onclick: copy },
            Dom.icon("copy"),
            label,
          ),
        );
    }
    Dom.find(root, ".byline").append(buttons);
  }

  /**
   * Mark the prompt whose turn is on screen.
   * @param {SessionPageApi} page
   * @param {HTMLElement} outline
   */
  async function followReader({ transcript, cursor }, outline) {
    if (transcript.container.hidden || !outline.checkVisibility()) return;
    const here = cursor.stepInView();
    const prompt = transcript.index.prompts.findLast((step) => step <= here);
    const find = () => outline.querySelector(`.prompt > [href="#s${prompt}"]`);
    if (prompt !== undefined && !find()) await showRest(transcript.index.key, "outline");
    const link = /** @type {HTMLElement | null} */ (find());
    if (link?.ariaCurrent) return;
    outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!link) return;
    link.ariaCurrent = "step";
    const offset = link.offsetTop - outline.scrollTop;
    if (offset < 40 || offset > outline.clientHeight - 80) {
      outline.scrollTop = link.offsetTop - outline.clientHeight / 3;
    }
  }

  /**
   * Gives the buttons that open the sheets.
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function create(page, signal) {
    const { root, outline, rail, transcript } = page;
    let timer = 0;
    const follow = () => {
      timer ||= setTimeout(() => {
        timer = 0;
        if (!signal.aborted) Page.reportFailure(followReader(page, outline));
      }, 100);
    };
    addEventListener("scroll", follow, { signal, passive: true });
    follow();
    const more = (/** @type {HTMLElement} */ { dataset }) =>
      Page.reportFailure(showRest(transcript.index.key, dataset.rest ?? ""));
    Dom.on(root, "click", "[data-rest]", more, signal);
    addCopyButtons(page);
    page.onUpdate(() => {
      addCopyButtons(page);
      follow();
    });
    return [sheetButton(outline, "list", t("Outline")), sheetButton(rail, "info", t("Details"))];
  }

  return { create, complete };
})();
