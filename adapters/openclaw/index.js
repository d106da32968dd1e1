// Hands each prompt and tool call to memcore's hook. `memcore install` copies this folder into the
// memcore home. No handler here may throw: OpenClaw would block the tool.
import { execFile } from "node:child_process";

const bin = "@BIN@"; // filled in then, since OpenClaw runs a copy of the plugin from another folder
const [program, ...words] =
  process.platform === "win32"
    ? ["cmd.exe", "/d", "/c", ".\\memcore-hook.cmd"]
    : ["sh", "memcore-hook"];
const TOOLS = ["exec", "read", "write", "edit", "apply_patch"];
const MOST_CONVERSATIONS = 2000;
// A tool's events do not name the workspace. OpenClaw can load a plugin more than once.
const workspaces = (globalThis[Symbol.for("memcore.workspaces")] ??= new Map());

// The hook's answer, or an empty one if anything goes wrong.
function ask(payload, ...more) {
  return new Promise((resolve, reject) => {
    const options = { cwd: bin, timeout: 5000, windowsHide: true };
    const hook = execFile(program, [...words, "openclaw", ...more], options, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  })
    .then((output) => JSON.parse(output).hookSpecificOutput ?? {})
    .catch(() => ({}));
}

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
  const answer = await ask({ prompt, cwd: ctx.workspaceDir, session_id: ctx.sessionId });
  // In the user message, so that the system prompt stays the same, and stays cached.
  return answer.additionalContext ? { prependContext: answer.additionalContext } : undefined;
}

async function beforeTool(event, ctx) {
  if (!TOOLS.includes(event.toolName)) return undefined;
  const answer = await ask(toolPayload("PreToolUse", event.toolName, event.params, ctx), "guard");
  const blockReason = answer.permissionDecisionReason;
  return blockReason ? { block: true, blockReason } : undefined;
}

async function afterTool(event, ctx) {
  if (!TOOLS.includes(event.toolName)) return undefined;
  const { result } = event;
  const payload = toolPayload("PostToolUse", event.toolName, event.args, ctx);
  const exitCode = result.details?.exitCode;
  const stdout = event.toolName === "exec" ? result.content.map((part) => part.text).join("\n") : "";
  const answer = await ask({ ...payload, tool_response: { exitCode, stdout } });
  if (!answer.additionalContext) return undefined;
  const content = [...result.content, { type: "text", text: answer.additionalContext }];
  return { result: { ...result, content } };
}

const harmless = (handler) => (event, ctx) => handler(event, ctx).catch(() => undefined);

export default {
  id: "memcore",
  name: "memcore",
  register(api) {
    api.on("before_prompt_build", harmless(beforePrompt));
    api.on("before_tool_call", harmless(beforeTool));
    api.registerAgentToolResultMiddleware?.(harmless(afterTool), { runtimes: ["openclaw"] });
  },
};
