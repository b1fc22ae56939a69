// x7 writes these values into each plugin, in place of this file. It is here for the type checker.

/** @import { Hook } from "./runner.js" */

export const AGENT = "example";
export const MAX_TIMEOUT_MS = Infinity;
/** @type {Record<string, Hook[] | undefined>} */
export const HOOKS = {};
