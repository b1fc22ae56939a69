// @ts-check
// Finds and starts the native x7. Hooks never come through here: x7 points them at itself.
"use strict";

const { spawnSync } = require("node:child_process");
const { constants } = require("node:os");
const { name } = require("../package.json");

/**
 * Names the package that holds the binary for a platform, and the binary in it.
 * @param {string} platform as process.platform spells it
 * @param {string} arch as process.arch spells it
 * @returns {{name: string, file: string}}
 */
function nativePackage(platform, arch) {
  return { name: `${name}-${platform}-${arch}`, file: platform === "win32" ? "x7.exe" : "x7" };
}

/**
 * Runs x7 on this process's streams.
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {number} its exit status, or 1 if it could not start
 */
function run(args, cwd) {
  const native = nativePackage(process.platform, process.arch);
  /** @type {string} */
  let binary;
  try {
    binary = require.resolve(`${native.name}/${native.file}`);
  } catch {
    console.error(
      `x7: the package ${native.name}, which holds the binary, is not installed: ` +
        `install it beside ${name}, without --omit=optional, or build x7 from source`,
    );
    return 1;
  }
  const { error, signal, status } = spawnSync(binary, args, { cwd, stdio: "inherit" });
  if (error) {
    console.error(`x7: cannot start ${binary}: ${error.message}`);
  }
  return signal ? 128 + constants.signals[signal] : (status ?? 1);
}

module.exports = { nativePackage, run };
