// How a host's plugin calls memcore's hook. `memcore install` copies each plugin's folder into the
// memcore home, and puts this file in it.
import { execFile } from "node:child_process";

const bin = "@BIN@"; // filled in then, since a host may run a copy of the plugin from another folder
const [program, ...words] =
  process.platform === "win32"
    ? ["cmd.exe", "/d", "/c", ".\\memcore-hook.cmd"]
    : ["sh", "memcore-hook"];

// The hook's answer to a payload in Claude Code's format, or an empty one if anything goes wrong.
export function ask(host, payload) {
  const guard = payload.hook_event_name === "PreToolUse" ? ["guard"] : [];
  return new Promise((resolve, reject) => {
    const options = { cwd: bin, timeout: 5000, windowsHide: true };
    const hook = execFile(program, [...words, host, ...guard], options, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .then((output) => ({ ...output.hookSpecificOutput, notice: output.systemMessage }))
    .catch(() => ({}));
}

// A handler that throws would stop the host's prompt or tool.
export function harmless(handler) {
  return (...given) => handler(...given).catch(() => undefined);
}
