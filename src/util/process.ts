import { errorCode } from "./errors.ts";

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // It is another user's.
    return errorCode(error) === "EPERM";
  }
}
