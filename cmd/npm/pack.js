// @ts-check
// Packs the binaries that GoReleaser built into npm tarballs, in dist/npm. It publishes nothing.
// Usage, from the folder that holds dist/: node cmd/npm/pack.js
"use strict";

const { execSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { nativePackage } = require("./lib/native.js");
const template = require("./package.json");

/** @typedef {{type: string, path: string, goos: string, goarch: string}} Artifact */

/** @type {Record<string, string>} */
const nodeNames = { windows: "win32", amd64: "x64" };
const out = path.resolve("dist", "npm");

/**
 * Packs one package.
 * @param {object} manifest its package.json
 * @param {Record<string, string>} files the source of each file or folder in it
 * @returns {void}
 */
function pack(manifest, files) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), "x7-npm-"));
  try {
    fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, null, 2) + "\n");
    for (const [name, source] of Object.entries(files)) {
      fs.cpSync(source, path.join(stage, name), { recursive: true });
    }
    // npm is a batch file on Windows and needs a shell, so no path goes on its command line.
    const env = { ...process.env, npm_config_pack_destination: out };
    execSync("npm pack --offline --loglevel=error", { cwd: stage, env, stdio: "inherit" });
  } finally {
    fs.rmSync(stage, { recursive: true });
  }
}

if (!fs.existsSync("dist/artifacts.json")) {
  console.error("pack.js: dist/artifacts.json is missing: run `goreleaser build --snapshot --clean` first");
  process.exit(1);
}
/** @type {{version: string}} */
const { version } = JSON.parse(fs.readFileSync("dist/metadata.json", "utf8"));
/** @type {Artifact[]} */
const artifacts = JSON.parse(fs.readFileSync("dist/artifacts.json", "utf8"));

fs.mkdirSync(out, { recursive: true });
for (const artifact of artifacts.filter(({ type }) => type === "Binary")) {
  const [platform, arch] = [artifact.goos, artifact.goarch].map((name) => nodeNames[name] ?? name);
  const { name, file } = nativePackage(platform, arch);
  const description = `The x7 binary for ${platform} on ${arch}`;
  // preferUnplugged makes Yarn keep the binary out of a zip file, where no hook could run it.
  pack({ name, version, description, os: [platform], cpu: [arch], preferUnplugged: true }, { [file]: artifact.path });
}
const optionalDependencies = Object.fromEntries(Object.keys(template.optionalDependencies).map((name) => [name, version]));
pack(
  { ...template, private: undefined, version, optionalDependencies },
  Object.fromEntries(template.files.map((name) => [name, path.join(__dirname, name)])),
);
