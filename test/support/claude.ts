import { randomUUID } from "node:crypto";

/**
 * A Claude Code transcript. Each step is `{ user }`, `{ assistant }`, `{ run, output, failed }` or `{ edit }`.
 */
export function claudeTranscript(steps, { session = randomUUID(), cwd = "/home/dev/shop", day = "2026-11-03" } = {}) {
  const rows = [];
  const add = (type, content) => {
    const timestamp = new Date(Date.parse(`${day}T12:00:00Z`) + rows.length * 1000).toISOString();
    rows.push({
      type,
      uuid: `${session}-${rows.length}`,
      sessionId: session,
      cwd,
      timestamp,
      message: { role: type, content },
    });
  };
  for (const step of steps) {
    if (step.user) add("user", step.user);
    else if (step.assistant) add("assistant", [{ type: "text", text: step.assistant }]);
    else {
      const id = `toolu_${session}_${rows.length}`;
      const call = step.run
        ? { name: "Bash", input: { command: step.run } }
        : { name: "Edit", input: { file_path: `${cwd}/${step.edit}` } };
      add("assistant", [{ type: "tool_use", id, ...call }]);
      add("user", [
        { type: "tool_result", tool_use_id: id, content: step.output ?? "", is_error: step.failed === true },
      ]);
    }
  }
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
