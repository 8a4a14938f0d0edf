/* global Dom, Site, ThemeData, t */
"use strict";

/** Loads a vendored library, or a bundle, when it is first needed. */
const Vendor = (() => {
  /** @type {Map<string, Promise<unknown>>} */
  const loading = new Map();

  /** @param {string} path of a script or style sheet inside the site, which is loaded only once */
  function loadFile(path) {
    if (Site.packed) return Site.packed.loadFile(path);
    if (!loading.has(path)) loading.set(path, addElement(path));
    return loading.get(path);
  }

  /** @param {string} path */
  function addElement(path) {
    return new Promise((resolve, reject) => {
      const element = path.endsWith(".css")
        ? Dom.el("link", { rel: "stylesheet", href: Site.url(path) })
        : Dom.el("script", { src: Site.url(path) });
      // Scripts then download together, yet run in order.
      if (element instanceof HTMLScriptElement) element.async = false;
      element.onload = resolve;
      element.onerror = () => {
        loading.delete(path);
        reject(new Error(t("{file} is missing or damaged.", { file: path })));
      };
      document.head.append(element);
    });
  }

  /** @param {string} name its folder in vendor/ */
  async function load(name) {
    await Promise.all(ThemeData.vendor[name].map(loadFile));
  }

  /** @param {string} name that of a bundle which is `on_demand` in theme.toml */
  async function loadBundle(name) {
    await Promise.all(ThemeData.bundles[name].map(loadFile));
  }

  return { load, loadBundle, loadFile };
})();
