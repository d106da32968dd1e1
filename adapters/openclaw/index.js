// Hands each prompt to memcore's hook. `memcore install` copies this folder into the memcore home.
import { execFile } from "node:child_process";

const bin = "@BIN@"; // filled in then, since OpenClaw runs a copy of the plugin from another folder
const [program, ...words] =
  process.platform === "win32"
    ? ["cmd.exe", "/d", "/c", ".\\memcore-hook.cmd"]
    : ["sh", "memcore-hook"];

function replay(payload) {
  return new Promise((resolve) => {
    const options = { cwd: bin, timeout: 5000, windowsHide: true };
    const hook = execFile(program, [...words, "openclaw"], options, (_error, output) => {
      try {
        resolve(JSON.parse(output).hookSpecificOutput.additionalContext);
      } catch {
        resolve(undefined);
      }
    });
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  });
}

export default {
  id: "memcore",
  name: "memcore",
  register(api) {
    api.on("before_prompt_build", async (event, ctx) => {
      const prompt =
        typeof event.currentUserMessage === "string" ? event.currentUserMessage : event.prompt;
      const text = await replay({ prompt, cwd: ctx.workspaceDir, session_id: ctx.sessionId });
      // In the user message, so that the system prompt stays the same, and stays cached.
      return text ? { prependContext: text } : undefined;
    });
  },
};
