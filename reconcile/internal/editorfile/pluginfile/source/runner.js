// The runner gives an event to the commands in HOOKS and gathers their answers. It never throws.

import { spawn } from "node:child_process";
import { AGENT, HOOKS, MAX_TIMEOUT_MS } from "./settings.js";

/**
 * @typedef {object} Hook
 * @property {string} command
 * @property {string} [commandWindows]
 * @property {string} [commandDarwin]
 * @property {string} [commandLinux]
 * @property {string} [matcher] A regular expression for the tool's name.
 * @property {number} [timeout] In milliseconds.
 * @property {boolean} [counting] Set on x7's own hooks, which only watch.
 */

/** @typedef {Record<string, unknown>} ToolInput */
/** @typedef {{ name: string, id: string, input: ToolInput }} Call */
/** @typedef {{ output?: string, failed?: boolean, refused?: boolean }} Outcome */
/** @typedef {{ cwd: string, conversation?: string, subagent?: string, model?: string }} Origin */
/** @typedef {Origin & { prompt?: string, source?: string, stop_hook_active?: boolean, tool?: Call & Outcome }} Facts */

/**
 * @typedef {object} Answer
 * @property {string} [objection] Why the tool, the prompt or the stop must not go ahead.
 * @property {string} [context] Text for the model.
 * @property {ToolInput} [input] What replaces the tool's input.
 */

/** @typedef {{ status: number | null, stdout: string, stderr: string }} Exit */

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_OUTPUT_LENGTH = 1 << 20;
// A command may leave a child that holds its output open, so the output gets only this long to end.
const DRAIN_MS = 200;
// Once x7 has run out of time, nothing waits for its counting hooks for this long.
const BACK_OFF_MS = 60_000;

let backOffUntil = 0;

/**
 * The calls that have begun and not ended, by conversation and id.
 * @type {Map<string, Call>}
 */
const openCalls = new Map();

/**
 * Runs an event's hooks side by side.
 * @param {string} event
 * @param {Facts} facts
 * @returns {Promise<Answer>}
 */
export async function fire(event, facts) {
  // A call that never ran is news only to x7, which has to close it.
  const hooks = (HOOKS[event] ?? []).filter((hook) => matches(hook, facts) && (hook.counting || !facts.tool?.refused));
  const answers = await Promise.all(hooks.map((hook) => ask(hook, event, facts).catch(() => /** @type {Answer} */ ({}))));
  return {
    objection: paragraphs(...answers.map((answer) => answer.objection)),
    context: paragraphs(...answers.map((answer) => answer.context)),
    input: answers.findLast((answer) => answer.input)?.input,
  };
}

/**
 * Fires pre-tool. A call that meets an objection is ended at once.
 * @param {Origin} origin
 * @param {Call} call
 * @returns {Promise<Answer>}
 */
export async function beginCall(origin, call) {
  const answer = await fire("pre-tool", { ...origin, tool: call });
  if (answer.objection) {
    await fire("post-tool", { ...origin, tool: { ...call, failed: true, refused: true } });
  } else {
    openCalls.set(callKey(origin, call.id), { ...call, input: answer.input ?? call.input });
  }
  return answer;
}

/**
 * Fires post-tool once for a call, however often the agent reports its end.
 * @param {Origin} origin
 * @param {string} id
 * @param {Outcome} outcome
 * @returns {Promise<string | undefined>} What the model should be told.
 */
export async function endCall(origin, id, outcome) {
  const call = openCalls.get(callKey(origin, id));
  if (!call) return undefined;
  openCalls.delete(callKey(origin, id));
  const answer = await fire("post-tool", { ...origin, tool: { ...call, ...outcome } });
  return paragraphs(answer.objection, answer.context);
}

/**
 * Makes a handler do nothing when it fails, as it may if the agent changes the shape of an event.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...args: Arguments) => Promise<Result>} handler
 * @returns {(...args: Arguments) => Promise<Result | undefined>}
 */
export function harmless(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}

/**
 * @param {...(string | undefined)} texts
 * @returns {string | undefined}
 */
export function paragraphs(...texts) {
  return texts.filter(Boolean).join("\n\n") || undefined;
}

/**
 * Joins the text among the parts of a message.
 * @param {{ type: string, text?: string }[]} parts
 * @returns {string}
 */
export function textOf(parts) {
  return paragraphs(...parts.filter((part) => part.type === "text").map((part) => part.text)) ?? "";
}

/**
 * @param {Origin} origin
 * @param {string} id
 * @returns {string}
 */
function callKey(origin, id) {
  return `${origin.subagent ?? origin.conversation} ${id}`;
}

/**
 * @param {Hook} hook
 * @param {Facts} facts
 * @returns {boolean}
 */
function matches({ matcher }, { tool }) {
  if (!tool || !matcher || matcher === "*") return true;
  try {
    return new RegExp(matcher).test(tool.name);
  } catch {
    return false;
  }
}

/**
 * @param {Hook} hook
 * @param {string} event
 * @param {Facts} facts
 * @returns {Promise<Answer>}
 */
async function ask(hook, event, facts) {
  const payload = { format_version: 1, agent: AGENT, event, ...facts };
  if (!hook.counting) {
    const exit = await run(hook, facts.cwd, JSON.stringify(payload));
    return exit ? readAnswer(exit, event) : {};
  }
  // Counting needs neither the prompt nor the tool's output.
  const brief = { ...payload, prompt: undefined, tool: facts.tool && { ...facts.tool, output: undefined } };
  const ended = run(hook, facts.cwd, JSON.stringify(brief));
  if (Date.now() < backOffUntil) return {};
  if (!(await ended)) backOffUntil = Date.now() + BACK_OFF_MS;
  return {};
}

/**
 * Reads a reply as Claude Code would. It throws for one that is not well formed.
 * @param {Exit} exit
 * @param {string} event
 * @returns {Answer}
 */
function readAnswer({ status, stdout, stderr }, event) {
  const noReason = "A hook objected, and gave no reason.";
  if (status === 2) return { objection: stderr.trim() || noReason };
  if (status !== 0) return {};
  if (!stdout.trimStart().startsWith("{")) {
    return event === "session-start" || event === "prompt" ? { context: stdout.trim() } : {};
  }
  const reply = JSON.parse(stdout.trim());
  const specific = reply.hookSpecificOutput ?? {};
  const objects = reply.decision === "block" || ["deny", "ask"].includes(specific.permissionDecision);
  return {
    objection: objects ? String(specific.permissionDecisionReason || reply.reason || noReason) : undefined,
    context: String(specific.additionalContext ?? ""),
    input: specific.updatedInput instanceof Object ? specific.updatedInput : undefined,
  };
}

/**
 * Runs a hook's command. If it runs out of time, it is ended with its children, and there is no Exit.
 * @param {Hook} hook
 * @param {string} cwd
 * @param {string} stdin
 * @returns {Promise<Exit | undefined>}
 */
function run(hook, cwd, stdin) {
  /** @type {Record<string, string | undefined>} */
  const overrides = { win32: hook.commandWindows, darwin: hook.commandDarwin, linux: hook.commandLinux };
  const command = overrides[process.platform] ?? hook.command;
  return new Promise((resolve) => {
    /** @type {Exit} */
    const exit = { status: null, stdout: "", stderr: "" };
    /** @type {import("node:child_process").ChildProcessWithoutNullStreams} */
    let child;
    try {
      child = spawn(command, { cwd, shell: true, detached: process.platform !== "win32", windowsHide: true });
    } catch {
      resolve(exit);
      return;
    }
    /** @param {Exit | undefined} result */
    const finish = (result) => {
      clearTimeout(timer);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      resolve(result);
    };
    const giveUp = () => {
      killTree(child);
      finish(undefined);
    };
    let timer = setTimeout(giveUp, Math.min(hook.timeout ?? DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS));
    child.on("error", () => finish(exit));
    child.on("close", () => finish(exit));
    child.on("exit", (status) => {
      exit.status = status;
      clearTimeout(timer);
      timer = setTimeout(finish, DRAIN_MS, exit);
    });
    for (const name of /** @type {const} */ (["stdout", "stderr"])) {
      child[name]?.setEncoding("utf8").on("data", (text) => {
        if (exit[name].length < MAX_OUTPUT_LENGTH) exit[name] += text;
      });
    }
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(stdin);
  });
}

/** @param {import("node:child_process").ChildProcess} child */
function killTree({ pid }) {
  if (pid === undefined) return;
  try {
    if (process.platform === "win32") {
      spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on("error", () => {});
    } else {
      process.kill(-pid, "SIGKILL");
    }
  } catch {
    // It has ended meanwhile.
  }
}
