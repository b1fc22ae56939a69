// @ts-check
// Runs `x7 install` in the folder where npm was started, if the user named repositories.
// Otherwise installing the package changes nothing.
"use strict";

const { run } = require("./native.js");

const { X7_CODE_LINE_DIRS, X7_CODE_LINE_CONFIG, INIT_CWD } = process.env;
if (X7_CODE_LINE_DIRS || X7_CODE_LINE_CONFIG) {
  if (INIT_CWD) {
    process.exitCode = run(["install"], INIT_CWD);
  } else {
    // The working folder is the package's own, which the next upgrade deletes.
    console.error("x7: INIT_CWD is not set, so the base is unknown: run `x7 install` in it");
  }
}
