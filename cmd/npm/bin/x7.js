#!/usr/bin/env node
// @ts-check
"use strict";

const { run } = require("../lib/native.js");

// Until `install` replaces them, x7-code-line's hooks arrive here through npx, and a failure
// would refuse the user's commit.
const hookCommand = /^((prompt-submit|stop|pre-tool|post-tool|run)$|git-|cursor-|codex-)/;

/** @type {string[]} */
const args = process.argv.slice(2);
const status = run(args);
process.exitCode = hookCommand.test(args[0] ?? "") ? 0 : status;
