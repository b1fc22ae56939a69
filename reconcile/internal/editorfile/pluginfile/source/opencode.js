// This part serves OpenCode and Kilo CLI. Both skip a plugin that exports anything but functions.

/** @import { Origin, ToolInput } from "./runner.js" */
import { beginCall, endCall, fire, harmless, paragraphs, textOf } from "./runner.js";

/**
 * @typedef {object} Session
 * @property {string} [parent] The session whose subagent this is.
 * @property {string} [model]
 * @property {boolean} [started]
 * @property {boolean} [working] Set from a prompt until the next idle, which can fire twice.
 * @property {boolean} [failed] Set if the turn was interrupted, or ended in an error.
 * @property {boolean} [held] Set while the agent goes on because a stop hook objected.
 */

/** @typedef {{ type: string, text?: string, id?: string, sessionID?: string, messageID?: string, synthetic?: boolean }} Part */
/** @typedef {{ message: { id: string, model?: { modelID: string } }, parts: Part[] }} Message */
/** @typedef {{ tool: string, sessionID: string, callID: string }} ToolUse */
/** @typedef {{ output?: string, content?: Part[], metadata?: { exit?: number | null } }} ToolResult */
/** @typedef {{ type: string, callID: string, sessionID: string, state: { status: string, error: string } }} ToolPart */
/** @typedef {{ type: string, properties: { sessionID: string, info: { id: string, parentID?: string }, part: ToolPart } }} BusEvent */
/** @typedef {{ session: { prompt(request: { path: { id: string }, body: { parts: Part[] } }): Promise<unknown> } }} Client */

// These are the errors of a call that the user, or a permission rule, did not let run.
const REFUSAL = /^The user (rejected permission|has specified a rule)/;

/** @param {{ directory: string, client: Client }} plugin */
export async function x7({ directory, client }) {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /**
   * What pre-tool hooks want the model to know, by call. It can be added only to the result.
   * @type {Map<string, string | undefined>}
   */
  const contexts = new Map();
  /**
   * The agent does not wait for its events to be handled, so the next named hook does.
   * @type {Promise<unknown>}
   */
  let eventsHandled = Promise.resolve();
  let disposed = false;

  /** @param {string} id */
  function session(id) {
    const found = sessions.get(id) ?? {};
    sessions.set(id, found);
    return found;
  }

  /**
   * @param {string} id
   * @returns {Origin}
   */
  function originOf(id) {
    const { parent, model } = session(id);
    return parent ? { ...originOf(parent), subagent: id, model } : { cwd: directory, conversation: id, model };
  }

  /**
   * @param {string} id
   * @param {Message} message
   * @returns {Promise<string | undefined>} An objection to the prompt.
   */
  async function onMessage(id, { message, parts }) {
    await eventsHandled;
    const current = session(id);
    const isFirst = !current.started;
    Object.assign(current, { started: true, working: true, failed: false, model: message.model?.modelID });
    if (current.held) return undefined;
    const origin = originOf(id);
    const start = isFirst && !current.parent ? await fire("session-start", { ...origin, source: "startup" }) : {};
    const answer = await fire(current.parent ? "subagent-start" : "prompt", { ...origin, prompt: textOf(parts) });
    const text = paragraphs(start.context, answer.context);
    if (text) {
      // Parts are sorted by id, so this one follows the user's.
      const partID = `${parts.at(-1)?.id ?? `prt_${message.id}`}x7`;
      parts.push({ type: "text", text, synthetic: true, id: partID, sessionID: id, messageID: message.id });
    }
    return current.parent ? undefined : answer.objection;
  }

  /** @param {string} id */
  async function onIdle(id) {
    const current = session(id);
    if (!current.working) return;
    current.working = false;
    const facts = { ...originOf(id), stop_hook_active: Boolean(current.held) };
    const { objection } = await fire(current.parent ? "subagent-stop" : "stop", facts);
    current.held = Boolean(objection) && !current.parent && !current.failed && !disposed;
    if (current.held) {
      // The promise lasts for the whole further turn.
      client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: objection }] } }).catch(() => {
        current.held = false;
      });
    }
  }

  /** @param {BusEvent} event */
  async function onEvent({ type, properties: { sessionID, info, part } }) {
    if (type === "session.created") {
      session(info.id).parent = info.parentID;
    } else if (type === "session.error" && sessionID) {
      session(sessionID).failed = true;
    } else if (type === "session.idle") {
      await onIdle(sessionID);
    } else if (type === "session.compacted") {
      await fire("post-compact", originOf(sessionID));
    } else if (type === "message.part.updated" && part.type === "tool" && part.state.status === "error") {
      // A tool that fails has no tool.execute.after.
      const { error } = part.state;
      contexts.delete(part.callID);
      await endCall(originOf(part.sessionID), part.callID, { output: error, failed: true, refused: REFUSAL.test(error) });
    }
  }

  /**
   * @param {ToolUse} use
   * @param {ToolInput} args
   * @returns {Promise<string | undefined>} An objection to the call.
   */
  async function beforeTool({ tool, sessionID, callID }, args) {
    await eventsHandled;
    const answer = await beginCall(originOf(sessionID), { name: tool, id: callID, input: args });
    Object.assign(args, answer.input);
    contexts.set(callID, answer.context);
    return answer.objection;
  }

  /**
   * @param {ToolUse} use
   * @param {ToolResult} result A tool of an MCP server has content in place of output.
   */
  async function afterTool({ sessionID, callID }, result) {
    const outcome = { output: result?.output ?? textOf(result?.content ?? []), failed: Boolean(result?.metadata?.exit) };
    const text = paragraphs(contexts.get(callID), await endCall(originOf(sessionID), callID, outcome));
    contexts.delete(callID);
    if (!text) return;
    if (result.content) result.content.push({ type: "text", text });
    else result.output = paragraphs(result.output, text);
  }

  /**
   * Lets a git hook under one of the agent's commands tell which conversation is committing.
   * @param {{ sessionID: string, callID: string }} use
   * @param {{ env: Record<string, string> }} shell
   */
  async function markShell({ sessionID, callID }, { env }) {
    if (contexts.has(callID)) env.X7_CONVERSATION = sessionID;
  }

  async function dispose() {
    disposed = true;
    await eventsHandled;
    const started = [...sessions].filter(([, found]) => found.started && !found.parent);
    await Promise.all(started.map(([id]) => fire("session-end", originOf(id))));
  }

  /**
   * Throwing is the agent's only way to deny.
   * @param {string | undefined} objection
   */
  function denyIf(objection) {
    if (objection) throw new Error(objection);
  }

  return {
    /** @type {(input: { sessionID: string }, output: Message) => Promise<void>} */
    "chat.message": (input, output) => harmless(() => onMessage(input.sessionID, output))().then(denyIf),
    /** @type {(input: ToolUse, output: { args: ToolInput }) => Promise<void>} */
    "tool.execute.before": (input, output) => harmless(() => beforeTool(input, output.args))().then(denyIf),
    "tool.execute.after": harmless(afterTool),
    "shell.env": harmless(markShell),
    "experimental.session.compacting": harmless(async (/** @type {{ sessionID: string }} */ input) => {
      await fire("pre-compact", originOf(input.sessionID));
    }),
    event: harmless(async (/** @type {{ event: BusEvent }} */ { event }) => {
      const handled = harmless(onEvent)(event);
      eventsHandled = eventsHandled.then(() => handled);
      await handled;
    }),
    dispose: harmless(dispose),
  };
}
