/* global Site */
"use strict";

/** Markup that the build or the highlighter wrote, with all log text already escaped. */
const BuiltHtml = (() => {
  /** @param {string} html */
  function parse(html) {
    const template = document.createElement("template");
    // eslint-disable-next-line no-restricted-properties -- never given log text itself
    template.innerHTML = html;
    Site.packed?.holdImages(template.content);
    return template.content;
  }

  return { parse };
})();
