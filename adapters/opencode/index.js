// Hands OpenCode's prompts, tool calls and compactions to memcore's hook.
import { ask, harmless } from "./hook.js";

const TOOLS = ["bash", "write", "edit", "apply_patch", "read"];

// `opencode run` puts quotes around an argument that has a space.
function unquoted(text) {
  return process.argv.find((word) => text === `"${word.replaceAll('"', '\\"')}"`) ?? text;
}

// OpenCode marks what it has added itself, such as a referenced file, as synthetic.
function promptIn(parts) {
  const written = parts.filter((part) => part.type === "text" && !part.synthetic);
  return written.map((part) => part.text).join("\n");
}

// The model reads this part, and the user does not see it. Parts are sorted by their ids.
function addText(parts, text) {
  const { id, messageID, sessionID } = parts.at(-1);
  parts.push({ id: `${id}m`, messageID, sessionID, type: "text", synthetic: true, text });
}

export function plugin({ client }, { mcpServers }) {
  const notTyped = new Set(); // texts that will arrive like a prompt of the user's
  const restored = new Map(); // conversation -> what a compaction in this turn has dropped

  async function tell(name, id, fields) {
    const { data: session } = await client.session.get({ path: { id } });
    const about = { session_id: id, cwd: session.directory, agent_id: session.parentID && id };
    return ask("opencode", { hook_event_name: name, ...about, ...fields });
  }

  async function addServer(config) {
    const { command, args } = mcpServers.memcore;
    const server = { type: "local", command: [command, ...args], ...config.mcp?.memcore };
    config.mcp = { ...config.mcp, memcore: server };
  }

  async function markShell({ sessionID }, { env }) {
    if (sessionID) env.MEMCORE_OPENCODE_SESSION = sessionID;
  }

  async function beforeSlashCommand(_, { parts }) {
    notTyped.add(promptIn(parts).trim());
  }

  async function beforePrompt({ sessionID }, { parts }) {
    restored.delete(sessionID);
    const prompt = promptIn(parts);
    const { additionalContext, notice } = await tell("UserPromptSubmit", sessionID, {
      prompt: unquoted(prompt),
      is_internal_continuation: notTyped.delete(prompt.trim()) || !prompt,
    });
    if (additionalContext) addText(parts, additionalContext);
    if (notice) await client.tui.showToast({ body: { message: notice, variant: "info" } });
  }

  async function refusalOf({ tool, sessionID }, { args }) {
    // With an id, a task can go to any conversation, the user's own too.
    if (tool === "task" && args.task_id) notTyped.add(args.prompt.trim());
    if (!TOOLS.includes(tool) || tool === "read") return undefined;
    const answer = await tell("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
    return answer.permissionDecisionReason;
  }

  async function beforeTool(call, input) {
    const refusal = await harmless(refusalOf)(call, input);
    if (refusal) throw new Error(refusal);
  }

  async function afterTool({ tool, sessionID, args }, result) {
    if (!TOOLS.includes(tool)) return;
    const { additionalContext } = await tell("PostToolUse", sessionID, {
      tool_name: tool,
      tool_input: args,
      tool_response: tool === "bash" && { exitCode: result.metadata.exit, stdout: result.output },
    });
    if (additionalContext) result.output += `\n\n${additionalContext}`;
  }

  async function beforeCompaction({ sessionID }) {
    const { additionalContext } = await tell("SessionStart", sessionID, { source: "compact" });
    restored.set(sessionID, additionalContext);
    // That text is not stored with the conversation, so the next prompt must not count on it.
    await tell("SessionStart", sessionID, { source: "clear" });
  }

  async function beforeRequest(_, { messages }) {
    const { info, parts } = messages.findLast((message) => message.info.role === "user");
    const text = restored.get(info.sessionID);
    if (text) addText(parts, text);
  }

  return {
    config: harmless(addServer),
    "shell.env": harmless(markShell),
    "command.execute.before": harmless(beforeSlashCommand),
    "chat.message": harmless(beforePrompt),
    "tool.execute.before": beforeTool,
    "tool.execute.after": harmless(afterTool),
    "experimental.session.compacting": harmless(beforeCompaction),
    "experimental.chat.messages.transform": harmless(beforeRequest),
  };
}
