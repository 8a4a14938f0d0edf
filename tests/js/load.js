"use strict";

const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { runInThisContext } = require("node:vm");

const SCRIPTS = join(__dirname, "../../themes/default/js");

/**
 * Run theme scripts in one scope, as a page does, and give their top-level constants.
 * `globals` stands in for whatever else they use.
 */
function load(paths, globals = {}) {
  const source = paths.map((path) => readFileSync(join(SCRIPTS, path), "utf8")).join("\n");
  const names = [...source.matchAll(/^const (\w+)/gm)].map((match) => match[1]);
  const scope = { ThemeData: { timezone: "UTC", vendor: {}, formats: {}, text: {} }, ...globals };
  const wrapped = `(function (${Object.keys(scope)}) {${source}\nreturn {${names}};})`;
  return runInThisContext(wrapped)(...Object.values(scope));
}

module.exports = { load };
