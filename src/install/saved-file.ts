// Reads somebody's file so that writing it back changes only the bytes that were edited.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { MemError } from "../util/errors.ts";
import { ifExists } from "../util/files.ts";

export interface SavedFile {
  /** Undefined when there is no file. */
  text?: string;
  encode(text: string): Buffer;
}

/** Where a write to `file` lands, through every symlink, also when the target does not exist yet. */
export function realFile(file: string): string {
  const real = ifExists(() => fs.realpathSync.native(file));
  if (real) return real;
  const own = path.join(realFile(path.dirname(file)), path.basename(file));
  const isLink = ifExists(() => fs.lstatSync(own))?.isSymbolicLink();
  return isLink ? realFile(path.resolve(path.dirname(own), fs.readlinkSync(own))) : own;
}

/** In a legacy encoding, each byte above ASCII travels as a lone surrogate and comes back as it was. */
function legacyFile(bytes: Buffer): SavedFile {
  const OFFSET = 0xdc00;
  const encodeCharacter = (character: string): Buffer =>
    /[\udc80-\udcff]/u.test(character) ? Buffer.of(character.charCodeAt(0) - OFFSET) : Buffer.from(character);
  return {
    text: Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : OFFSET + byte)).join(""),
    encode: (text) => Buffer.concat(Array.from(text, encodeCharacter)),
  };
}

function utf16File(bytes: Buffer): SavedFile {
  const inOrder = (units: Buffer): Buffer => (bytes[0] === 0xfe ? Buffer.from(units).swap16() : units);
  return {
    text: inOrder(bytes).toString("utf16le", 2),
    encode: (text) => inOrder(Buffer.from(`\uFEFF${text}`, "utf16le")),
  };
}

export function readSavedFile(file: string): SavedFile {
  const bytes = ifExists(() => fs.readFileSync(file));
  if (!bytes) return { encode: (text) => Buffer.from(text) };
  if (["fffe", "feff"].includes(bytes.toString("hex", 0, 2)) && bytes.length % 2 === 0) return utf16File(bytes);
  if (bytes.includes(0)) {
    throw new MemError({
      code: "bad-settings",
      message: `${file} is not text in a known encoding.`,
      hint: "Save it as UTF-8, then run this again. Nothing was changed.",
    });
  }
  if (!isUtf8(bytes)) return legacyFile(bytes);
  const text = bytes.toString("utf8");
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  return { text: text.slice(mark.length), encode: (edited) => Buffer.from(mark + edited) };
}
