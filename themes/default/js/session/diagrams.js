/* global Appearance, Dom, Nearby, Page, Vendor, mermaid, t */
"use strict";

/** Draws Mermaid fences. A diagram is shown as an image, in which nothing can run or be fetched. */
const Diagrams = (() => {
  // Mermaid lays a diagram out in the page first, where these would ask for a file that the CSP refuses.
  const LOADS_A_FILE = /\bimg["']?\s*:|<\s*(img|image|link|style)|url\s*\(|@import/i;
  // Layout runs on the page's thread, and takes minutes for a large tangle.
  const [MAX_CHARACTERS, MAX_EDGES] = [10_000, 150];
  let count = 0;
  /** @type {Promise<unknown>} Mermaid has one configuration, so it draws one at a time. */
  let queue = Promise.resolve();
  /** @param {HTMLElement} block */
  const enqueue = (block) => (queue = Page.reportFailure(queue.then(() => draw(block))));

  /** @param {string} source */
  async function toImage(source) {
    await Vendor.load("mermaid");
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      htmlLabels: false,
      maxEdges: MAX_EDGES,
      // Without HTML labels, Mermaid starts a round node's text at its centre.
      themeCSS: ".mindmap-node:has(> circle) text { text-anchor: middle }",
      fontFamily: "system-ui, sans-serif",
      theme: Appearance.isDark() ? "dark" : "neutral",
    });
    const drawing = await mermaid.render(`diagram-${count++}`, source).catch(() => null);
    if (!drawing) return null;
    // Mermaid gives HTML, and an image must be XML.
    const svg = Dom.find(new DOMParser().parseFromString(drawing.svg, "text/html"), "svg");
    const [, , width, height] = (svg.getAttribute("viewBox") ?? "").split(" ");
    svg.setAttribute("width", width);
    svg.setAttribute("height", height);
    const xml = new XMLSerializer().serializeToString(svg);
    return Dom.el("img", {
      src: `data:image/svg+xml,${encodeURIComponent(xml)}`,
      alt: t("Diagram"),
    });
  }

  /** @param {HTMLElement} block the fence, which stays as it is if it cannot be drawn */
  async function draw(block) {
    const source = Dom.find(block, "pre").textContent;
    const isDrawable = source.length <= MAX_CHARACTERS && !LOADS_A_FILE.test(source);
    const image = isDrawable && (await toImage(source));
    if (!image) {
      const why = t("This diagram is too large, not valid or needs a file, so here is its source.");
      return block.before(Dom.el("p", { class: "caption" }, why));
    }
    const drawn = block.closest(".diagram");
    if (drawn) return drawn.querySelector("img")?.replaceWith(image);
    const figure = Dom.el("figure", { class: "diagram" });
    block.replaceWith(figure);
    figure.append(
      Dom.el("p", { class: "media" }, Dom.el("a", { href: "#" }, image)),
      Dom.el("details", { class: "more" }, Dom.el("summary", null, t("Diagram source")), block),
    );
  }

  /** @param {HTMLElement} block */
  const drawWhenNear = (block) => Nearby.observer(enqueue).observe(block);

  Page.register("session", (root, signal) => {
    Appearance.onChange(() => Dom.all(root, ".diagram .code-block").forEach(enqueue), signal);
  });

  return { drawWhenNear };
})();
