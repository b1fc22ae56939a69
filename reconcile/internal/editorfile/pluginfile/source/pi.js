// This part serves Pi.

/** @import { Origin, ToolInput } from "./runner.js" */
import { homedir } from "node:os";
import { beginCall, endCall, fire, harmless, paragraphs, textOf } from "./runner.js";

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {{ id: string }} [model]
 * @property {{ getSessionId(): string }} sessionManager
 * @property {{ notify(text: string, level: "error"): void }} ui
 */

/**
 * Each event has some of these members.
 * @typedef {object} PiEvent
 * @property {string} reason
 * @property {string} text
 * @property {string} outcome
 * @property {unknown[]} entries
 * @property {string} toolName
 * @property {string} toolCallId
 * @property {ToolInput} input
 * @property {{ type: string, text?: string }[]} content
 * @property {unknown} structuredContent
 * @property {boolean} isError
 */

/** @typedef {(event: PiEvent, context: Context) => Promise<unknown>} Handler */

/**
 * @param {Context} context
 * @returns {Origin}
 */
function originOf({ cwd, model, sessionManager }) {
  return { cwd, conversation: sessionManager.getSessionId(), model: model?.id };
}

/**
 * Pi drops a leading @ from a path and expands ~, but only after the hooks have seen it.
 * @param {ToolInput} input
 * @returns {ToolInput}
 */
function withRealPath(input) {
  if (typeof input.path !== "string") return input;
  return { ...input, path: input.path.replace(/^@/, "").replace(/^~(?=\/|$)/, homedir) };
}

/** @param {{ on(name: string, handler: Handler): void }} pi */
export default function x7(pi) {
  /** @type {(name: string, handler: Handler) => void} */
  const on = (name, handler) => pi.on(name, harmless(handler));
  /**
   * What pre-tool hooks want the model to know, by call. It can be added only to the result.
   * @type {Map<string, string | undefined>}
   */
  const contexts = new Map();
  /** @type {string | undefined} */
  let contextForNextTurn;
  let stopped = false;
  let held = false;

  on("session_start", async ({ reason }, context) => {
    const answer = await fire("session-start", { ...originOf(context), source: reason === "resume" ? "resume" : "startup" });
    contextForNextTurn = answer.context;
  });
  on("session_shutdown", async (_, context) => void (await fire("session-end", originOf(context))));
  on("session_before_compact", async (_, context) => void (await fire("pre-compact", originOf(context))));
  on("session_compact", async (_, context) => void (await fire("post-compact", originOf(context))));

  on("input", async ({ text }, context) => {
    const answer = await fire("prompt", { ...originOf(context), prompt: text });
    if (answer.objection) {
      await harmless(async () => context.ui.notify(answer.objection ?? "", "error"))();
      return { action: "handled" };
    }
    contextForNextTurn = paragraphs(contextForNextTurn, answer.context);
    return undefined;
  });
  on("before_agent_start", async () => {
    const content = contextForNextTurn;
    contextForNextTurn = undefined;
    return content ? { message: { customType: "x7", content, display: false } } : undefined;
  });

  on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    const answer = await beginCall(originOf(context), { name: toolName, id: toolCallId, input: withRealPath(input) });
    if (answer.objection) return { block: true, reason: answer.objection };
    Object.assign(input, answer.input);
    contexts.set(toolCallId, answer.context);
    return undefined;
  });
  on("tool_result", async ({ toolCallId, content, structuredContent, isError }, context) => {
    const feedback = await endCall(originOf(context), toolCallId, { output: textOf(content), failed: isError });
    const text = paragraphs(contexts.get(toolCallId), feedback);
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });
  on("tool_execution_end", async ({ toolCallId }, context) => {
    contexts.delete(toolCallId);
    // A call that is still open had no result: another extension has denied it.
    await endCall(originOf(context), toolCallId, { failed: true, refused: true });
  });

  on("agent_before_settle", async ({ outcome, entries }, context) => {
    const { objection } = await fire("stop", { ...originOf(context), stop_hook_active: held });
    held = Boolean(objection) && outcome === "completed";
    stopped = !held;
    if (!held) return undefined;
    return { continue: true, entries: [...entries, { type: "custom_message", customType: "x7", content: objection, display: true }] };
  });
  on("agent_settled", async (_, context) => {
    // An interrupted turn settles without agent_before_settle.
    if (!stopped) await fire("stop", { ...originOf(context), stop_hook_active: held });
    stopped = false;
    held = false;
  });
}
