/* global Appearance, Dom, Page, Vendor, mermaid, t */
"use strict";

/** Draws Mermaid fences. A diagram is shown as an image, in which nothing can run or be fetched. */
const Diagrams = (() => {
  // Mermaid lays a diagram out in the page first, where these would ask for a file that the CSP refuses.
  const LOADS_A_FILE = /\bimg["']?\s*:|<\s*(img|image|link|style)|url\s*\(|@import/i;
  let count = 0;
  let queue = Promise.resolve();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        enqueue(/** @type {HTMLElement} */ (target));
      }
    },
    { rootMargin: "600px 0px" },
  );

  /** @param {HTMLElement} block */
  function enqueue(block) {
    queue = Page.reportFailure(queue.then(() => draw(block))).then();
  }

  /** @param {string} source */
  async function toImage(source) {
    await Vendor.load("mermaid");
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      htmlLabels: false,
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
    const image = LOADS_A_FILE.test(source) ? null : await toImage(source);
    if (!image) return;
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
  const drawWhenNear = (block) => observer.observe(block);

  Page.register("session", (root, signal) => {
    Appearance.onChange(() => Dom.all(root, ".diagram .code-block").forEach(enqueue), signal);
  });

  return { drawWhenNear };
})();
