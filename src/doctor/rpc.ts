import { spawn } from "node:child_process";
import readline from "node:readline";
import { asObject, type JsonObject, tryParseJson } from "../util/json.ts";

const TIME_LIMIT_MS = 30_000;

export interface Message {
  method: string;
  /** A notification has none, and gets no answer. */
  id?: number;
  params?: JsonObject;
}

/** Says each message to a JSON-RPC server on stdio. Gives the last result, or undefined if any did not come. */
export async function askServer(words: string[], cwd: string, messages: Message[]): Promise<JsonObject | undefined> {
  const [command = "", ...args] = words;
  const server = spawn(command, args, { cwd, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  const reader = readline.createInterface({ input: server.stdout });
  const lines = reader[Symbol.asyncIterator]();
  const timer = setTimeout(() => reader.close(), TIME_LIMIT_MS);
  server.on("error", () => reader.close());
  server.stdin.on("error", () => {});

  async function replyTo(id: number): Promise<unknown> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = asObject(tryParseJson(line.value));
      if (reply.id === id) return reply.result;
    }
    return undefined;
  }

  try {
    let result: unknown;
    for (const message of messages) {
      server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
      if (message.id === undefined) continue;
      result = await replyTo(message.id);
      if (result === undefined) return undefined;
    }
    return asObject(result);
  } finally {
    clearTimeout(timer);
    server.stdin.end();
    server.stdout.destroy();
    server.kill();
  }
}
