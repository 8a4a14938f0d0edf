/* global Appearance, Dom */
"use strict";

/** Draws on a canvas in the theme's colours, sharply at any pixel density. */
const Painter = (() => {
  const COLOURS = /** @type {const} */ ([
    ...["page", "panel", "rule", "rule-strong", "text", "muted"],
    ...["blue", "red", "green", "amber", "violet"],
  ]);
  /** @typedef {(typeof COLOURS)[number]} Colour */
  /** @type {WeakMap<HTMLCanvasElement, Record<string, string>>} */
  const palettes = new WeakMap();

  /** @param {HTMLCanvasElement} canvas */
  function readPalette(canvas) {
    // A canvas does not understand light-dark(), so each colour is resolved through a real property.
    const probes = COLOURS.map((name) => Dom.el("i", { style: `color:var(--${name})` }));
    canvas.append(...probes);
    const palette = Object.fromEntries(
      COLOURS.map((name, i) => [name, getComputedStyle(probes[i]).color]),
    );
    canvas.replaceChildren();
    palettes.set(canvas, { ...palette, font: `12px ${getComputedStyle(canvas).fontFamily}` });
    return palettes.get(canvas) ?? palette;
  }

  /**
   * Clear a canvas, and give the means to draw on it in units of `zoom` CSS pixels.
   * Null while it is not shown.
   * @param {HTMLCanvasElement} canvas
   */
  function begin(canvas, zoom = 1) {
    const [width, height] = [canvas.clientWidth / zoom, canvas.clientHeight / zoom];
    const context = canvas.getContext("2d");
    if (!width || !context) return null;
    const palette = palettes.get(canvas) ?? readPalette(canvas);
    const density = devicePixelRatio * zoom;
    // The nudge makes two neighbours round their shared edge the same way.
    const snap = (/** @type {number} */ value) => Math.round(value * density + 1e-6) / density;
    [canvas.width, canvas.height] = [Math.round(width * density), Math.round(height * density)];
    context.scale(density, density);
    context.font = palette.font;
    context.textBaseline = "middle";

    return {
      width,
      height,
      /** @type {(colour: Colour, opacity?: number) => void} */
      use(colour, opacity = 1) {
        context.fillStyle = palette[colour];
        context.globalAlpha = opacity;
      },
      /** @type {(x: number, y: number, width: number, height: number, radius?: number) => void} */
      box(x, y, across, down, radius = 0) {
        const left = snap(x);
        const [wide, tall] = [
          Math.max(1 / density, snap(x + across) - left),
          snap(y + down) - snap(y),
        ];
        if (!radius || wide < 2 * radius) return context.fillRect(left, snap(y), wide, tall);
        context.beginPath();
        context.roundRect(left, snap(y), wide, tall, radius);
        context.fill();
      },
      /** @param {number[][]} corners */
      shape(corners) {
        context.beginPath();
        for (const [x, y] of corners) context.lineTo(x, y);
        context.fill();
      },
      /** @type {(text: string, x: number, y: number, align?: CanvasTextAlign) => void} */
      text(text, x, y, align = "left") {
        context.textAlign = align;
        context.fillText(text, x, y);
      },
      measure: (/** @type {string} */ text) => context.measureText(text).width,
    };
  }

  /**
   * The start of a text that fits in a width, which may be nothing.
   * @type {(brush: {measure(text: string): number}, text: string, width: number) => string}
   */
  function fitted({ measure }, text, width) {
    const whole = measure(text);
    if (whole <= width) return text;
    const letters = [...text];
    let count = Math.floor((letters.length * width) / whole);
    while (count > 3 && measure(`${letters.slice(0, count).join("")}…`) > width) count--;
    return count > 3 ? `${letters.slice(0, count).join("").trimEnd()}…` : "";
  }

  /**
   * Call `draw` once the canvas is shown, and whenever its size or the theme changes.
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} draw
   * @param {AbortSignal} signal
   */
  function keepDrawn(canvas, draw, signal) {
    const observer = new ResizeObserver(draw);
    observer.observe(canvas);
    signal.addEventListener("abort", () => observer.disconnect());
    Appearance.onChange(() => {
      palettes.delete(canvas);
      draw();
    }, signal);
  }

  return { begin, fitted, keepDrawn };
})();
