import fs from "node:fs";
import path from "node:path";
import { errorCode } from "./errors.ts";

/** Bytes as editors save them: UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Line ends are kept. */
export function decodeText(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  const text = bytes.toString("utf8");
  if (text.startsWith("\uFEFF")) return text.slice(1);
  if (!text.includes("\uFFFD") || Buffer.from(text).equals(bytes)) return text;
  // Without `stream`, some Node releases decode this encoding as Latin-1.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true });
}

export const readText = (file: string): string => decodeText(fs.readFileSync(file));

/** Runs a read, and gives undefined where the file or folder does not exist. */
export function ifExists<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export const readTextIfExists = (file: string): string | undefined => ifExists(() => readText(file));
export const listFolder = (folder: string): string[] => ifExists(() => fs.readdirSync(folder)) ?? [];

/** Replaces a file in one step, through a symlink and keeping its mode. A crash leaves the old or the new. */
export function writeAtomic(file: string, data: string | Uint8Array, newMode = 0o666): void {
  const target = ifExists(() => fs.realpathSync(file)) ?? file;
  const oldMode = ifExists(() => fs.statSync(target).mode);
  const temporary = path.join(path.dirname(target), `.${path.basename(target)}.${process.pid}.tmp`);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.writeFileSync(temporary, data, { mode: newMode });
    if (oldMode !== undefined) fs.chmodSync(temporary, oldMode);
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** For all that lives under MEM_HOME: readable by the owner alone. */
export function writePrivate(file: string, data: string | Uint8Array): void {
  makePrivateFolder(path.dirname(file));
  writeAtomic(file, data, 0o600);
}

export const toPosix = (file: string): string => file.split(path.sep).join("/");

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}
