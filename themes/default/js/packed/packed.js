/* global PackedAddress, PackedFiles, PackedLinks, Page, SealedStorage, Unlock */
"use strict";

/**
 * Shows the pages of a site inside one document: a one-file export, or an encrypted site's shell.
 * Page scripts reach it only through Site, Chunks, Vendor and Prefs.
 */
const Packed = (() => {
  /** @type {Map<string, Promise<HTMLStyleElement>>} */
  const styles = new Map();
  /** @type {Map<string, Promise<void>>} */
  const scripts = new Map();
  /** @type {Map<string, number>} where each page was left */
  const scrolled = new Map();
  /** @type {PackedPage | undefined} as the document itself holds it */
  let homePage;
  /** @type {PreferenceStore | undefined} */
  let storage;
  let lastScript = Promise.resolve();
  let shown = "";
  let showing = new AbortController();
  let followedLink = false;

  const place = () => PackedAddress.read(location.hash.slice(1), PackedFiles.settings.home);

  /** @param {string} target a page's path inside the site, which may end in a query or a hash */
  const url = (target) =>
    `${location.href.split("#")[0]}#${PackedAddress.write(target, PackedFiles.settings.home)}`;

  /** @param {string} address */
  function go(address) {
    const hash = address.slice(address.indexOf("#") + 1);
    const { path, query } = PackedAddress.read(hash, PackedFiles.settings.home);
    followedLink = path + query !== shown;
    location.assign(address);
  }

  /** @param {string} path */
  function loadStyle(path) {
    const make = async () => {
      const textContent = await PackedFiles.text(path);
      return Object.assign(document.createElement("style"), { textContent });
    };
    return once(styles, path, make);
  }

  /**
   * Scripts are read together, and run in the order of asking. The policy names each by its hash.
   * @param {string} path
   */
  function runScript(path) {
    return once(scripts, path, () => {
      const running = Promise.all([PackedFiles.text(path), lastScript]).then(([textContent]) => {
        const script = Object.assign(document.createElement("script"), { textContent });
        document.head.appendChild(script).remove();
      });
      lastScript = Promise.allSettled([lastScript, running]).then(() => {});
      return running;
    });
  }

  /**
   * @template T
   * @param {Map<string, Promise<T>>} done
   * @param {string} path
   * @param {() => Promise<T>} work is tried again the next time if it fails
   */
  function once(done, path, work) {
    const result = done.get(path) ?? work();
    done.set(path, result);
    result.catch(() => done.delete(path));
    return result;
  }

  /** @param {string} path of a library's script or style sheet */
  async function loadFile(path) {
    if (path.endsWith(".css")) document.head.append(await loadStyle(path));
    else await runScript(path);
  }

  /**
   * @param {string} path
   * @returns {Promise<PackedPage>}
   */
  async function readPage(path) {
    if (homePage && path === PackedFiles.settings.home) {
      return { ...homePage, body: /** @type {HTMLElement} */ (homePage.body.cloneNode(true)) };
    }
    const page = new DOMParser().parseFromString(await PackedFiles.text(path), "text/html");
    /** @type {(selector: string, name: string) => string[]} */
    const assets = (selector, name) =>
      [...page.querySelectorAll(selector)].map((element) =>
        new URL(element.getAttribute(name) ?? "", `file:///${path}`).pathname.slice(1),
      );
    return {
      title: page.title,
      body: page.body,
      styles: assets("link[rel=stylesheet]", "href"),
      scripts: assets("script[defer][src]", "src"),
    };
  }

  /**
   * @param {string} path
   * @param {PackedPage} page
   * @param {HTMLStyleElement[]} sheets
   */
  function replacePage(path, { title, body }, sheets) {
    for (const sheet of document.querySelectorAll("style[data-path]")) sheet.remove();
    for (const sheet of sheets) document.head.appendChild(sheet).dataset.path ??= "";
    PackedLinks.release();
    PackedLinks.repairAll(body, path);
    document.title = title;
    for (const name of document.body.getAttributeNames()) document.body.removeAttribute(name);
    for (const { name, value } of body.attributes) document.body.setAttribute(name, value);
    document.body.replaceChildren(...body.childNodes);
  }

  /** @param {unknown} error */
  function showFailure(error) {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById("packed-failure"));
    const failure = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
    failure.querySelector("[role=alert]")?.append(error instanceof Error ? error.message : "");
    document.body.replaceChildren(failure);
  }

  /** Show the page that the address names, unless it is there already. */
  async function show() {
    const { path, query } = place();
    if (path + query === shown) return;
    if (shown) scrolled.set(shown, scrollY);
    // At once, so that the page that is left does not hear of the new address.
    if (typeof Page !== "undefined") Page.unmount();
    showing.abort();
    const { signal } = (showing = new AbortController());
    const scroll = followedLink ? undefined : scrolled.get(path + query);
    const isFirst = !shown;
    [shown, followedLink] = [path + query, false];
    try {
      const page = await readPage(path);
      const sheets = await Promise.all(page.styles.map(loadStyle));
      await Promise.all(page.scripts.map(runScript));
      if (signal.aborted) return;
      replacePage(path, page, sheets);
    } catch (error) {
      if (!signal.aborted) showFailure(error);
      return;
    }
    if (!isFirst) scrollTo(0, 0);
    await Page.mount();
    if (scroll !== undefined && !signal.aborted) scrollTo(0, scroll);
  }

  function takeHomePage() {
    const sheets = [...document.querySelectorAll("style")].filter(({ dataset }) => dataset.path);
    const paths = sheets.map(({ dataset }) => dataset.path ?? "");
    sheets.forEach((sheet, index) => styles.set(paths[index], Promise.resolve(sheet)));
    const body = /** @type {HTMLElement} */ (document.body.cloneNode(true));
    return { title: document.title, body, styles: paths, scripts: PackedFiles.settings.scripts };
  }

  /** Viewers that put a page in place with `document.write` may never let it finish loading. */
  async function start() {
    const { lock } = PackedFiles.settings;
    document.currentScript?.remove();
    if (lock) {
      const vault = await Unlock.run(lock);
      PackedFiles.useVault(vault);
      storage = await SealedStorage.open(vault);
    } else homePage = takeHomePage();
    PackedLinks.watch();
    for (const type of ["popstate", "hashchange"]) addEventListener(type, show);
    await show();
  }

  /** @param {ParentNode} root */
  const holdImages = (root) => PackedLinks.holdImages(root);

  return { start, place, url, go, loadFile, holdImages, storage: () => storage };
})();
