// This part serves Cline CLI, which waits three seconds for each of these handlers.

/** @import { Origin, ToolInput } from "./runner.js" */
import { beginCall, endCall, fire, harmless, paragraphs, textOf } from "./runner.js";

/** @typedef {{ role: string, content: { type: string, text?: string }[] }} Message */
/** @typedef {{ agentId: string, parentAgentId?: string | null, messages: Message[] }} Snapshot */
/** @typedef {{ toolCallId: string, toolName: string, metadata?: { toolSource?: { modelId?: string } } }} ToolCall */
/** @typedef {{ snapshot: Snapshot, toolCall: ToolCall, input: ToolInput }} ToolUse */
/** @typedef {{ success?: boolean }} Operation */
/** @typedef {{ output?: Operation | Operation[], isError?: boolean }} ToolResult */
/** @typedef {{ command?: string, cmd?: string, args?: string[], commands?: Commands }} Command */
/** @typedef {string | Command | (string | Command)[]} Commands */

/** @type {Origin} */
let session = { cwd: process.cwd() };
let started = false;

/**
 * @param {Snapshot} snapshot
 * @param {ToolCall} [toolCall]
 * @returns {Origin}
 */
function originOf({ agentId, parentAgentId }, toolCall) {
  return { ...session, subagent: parentAgentId ? agentId : undefined, model: toolCall?.metadata?.toolSource?.modelId };
}

/**
 * Cline takes its commands in several shapes. Hooks get them as a list of shell commands.
 * @param {Commands} commands
 * @returns {string[]}
 */
function commandList(commands) {
  if (typeof commands === "string") return [commands];
  if (Array.isArray(commands)) return commands.flatMap(commandList);
  if (commands.commands) return commandList(commands.commands);
  const args = (commands.args ?? []).map((arg) => `'${arg.replaceAll("'", "'\\''")}'`);
  return [[commands.command ?? commands.cmd, ...args].join(" ")];
}

/** @param {{ snapshot: Snapshot }} run */
async function beforeRun({ snapshot }) {
  const origin = originOf(snapshot);
  const prompt = textOf(snapshot.messages.findLast((message) => message.role === "user")?.content ?? []);
  if (origin.subagent) {
    const { context } = await fire("subagent-start", { ...origin, prompt });
    return context ? { appendContext: context } : undefined;
  }
  const isFirst = !started;
  started = true;
  const [start, answer] = await Promise.all([
    isFirst ? fire("session-start", { ...origin, source: "startup" }) : undefined,
    fire("prompt", { ...origin, prompt }),
  ]);
  if (answer.objection) return { stop: true, reason: answer.objection };
  return { appendContext: paragraphs(start?.context, answer.context) };
}

/** @param {{ snapshot: Snapshot }} run */
async function afterRun({ snapshot }) {
  const origin = originOf(snapshot);
  await fire(origin.subagent ? "subagent-stop" : "stop", { ...origin, stop_hook_active: false });
}

/** @param {ToolUse} use */
async function beforeTool({ snapshot, toolCall, input }) {
  const name = toolCall.toolName;
  const call = { name, id: toolCall.toolCallId, input: name === "run_commands" ? { commands: commandList(input) } : input };
  const answer = await beginCall(originOf(snapshot, toolCall), call);
  if (answer.objection) return { skip: true, reason: answer.objection };
  return { input: answer.input, appendContext: answer.context };
}

/** @param {ToolUse & { result: ToolResult }} use */
async function afterTool({ snapshot, toolCall, result }) {
  const failed = Boolean(result.isError) || [result.output].flat().some((operation) => operation?.success === false);
  const outcome = { output: JSON.stringify(result.output), failed };
  return { appendContext: await endCall(originOf(snapshot, toolCall), toolCall.toolCallId, outcome) };
}

export default {
  name: "x7",
  manifest: { capabilities: ["hooks"] },
  /** @type {(api: unknown, context?: { cwd?: string, session?: { sessionId?: string } }) => void} */
  setup(_, context) {
    session = { cwd: context?.cwd ?? process.cwd(), conversation: context?.session?.sessionId };
    started = false;
  },
  hooks: {
    beforeRun: harmless(beforeRun),
    afterRun: harmless(afterRun),
    beforeTool: harmless(beforeTool),
    afterTool: harmless(afterTool),
  },
};
