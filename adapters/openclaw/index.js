// Hands OpenClaw's prompts and tool calls to memcore's hook.
import { ask, harmless } from "./hook.js";

const TOOLS = ["exec", "read", "write", "edit", "apply_patch"];
const MOST_CONVERSATIONS = 2000;
// A tool's events do not name the workspace. OpenClaw can load a plugin more than once.
const workspaces = (globalThis[Symbol.for("memcore.workspaces")] ??= new Map());

function toolPayload(name, tool, input, ctx) {
  const cwd = workspaces.get(ctx?.sessionId);
  return { hook_event_name: name, tool_name: tool, tool_input: input, cwd, session_id: ctx?.sessionId };
}

async function beforePrompt(event, ctx) {
  workspaces.delete(ctx.sessionId);
  workspaces.set(ctx.sessionId, ctx.workspaceDir);
  if (workspaces.size > MOST_CONVERSATIONS) workspaces.delete(workspaces.keys().next().value);
  const prompt =
    typeof event.currentUserMessage === "string" ? event.currentUserMessage : event.prompt;
  const answer = await ask("openclaw", { prompt, cwd: ctx.workspaceDir, session_id: ctx.sessionId });
  // In the user message, so that the system prompt stays the same, and stays cached.
  return answer.additionalContext ? { prependContext: answer.additionalContext } : undefined;
}

async function beforeTool(event, ctx) {
  if (!TOOLS.includes(event.toolName)) return undefined;
  const answer = await ask("openclaw", toolPayload("PreToolUse", event.toolName, event.params, ctx));
  const blockReason = answer.permissionDecisionReason;
  return blockReason ? { block: true, blockReason } : undefined;
}

async function afterTool(event, ctx) {
  if (!TOOLS.includes(event.toolName)) return undefined;
  const { result } = event;
  const payload = toolPayload("PostToolUse", event.toolName, event.args, ctx);
  const exitCode = result.details?.exitCode;
  const stdout = event.toolName === "exec" ? result.content.map((part) => part.text).join("\n") : "";
  const answer = await ask("openclaw", { ...payload, tool_response: { exitCode, stdout } });
  if (!answer.additionalContext) return undefined;
  const content = [...result.content, { type: "text", text: answer.additionalContext }];
  return { result: { ...result, content } };
}

export default {
  id: "memcore",
  name: "memcore",
  register(api) {
    api.on("before_prompt_build", harmless(beforePrompt));
    api.on("before_tool_call", harmless(beforeTool));
    api.registerAgentToolResultMiddleware?.(harmless(afterTool), { runtimes: ["openclaw"] });
  },
};
