// A note from a folder or a vault. People keep one subject in each, so only a long one is divided.
import path from "node:path";
import { readFields, readList } from "../store/fields.ts";
import { isMemoryType } from "../store/memory.ts";
import { asString } from "../util/json.ts";
import { classify } from "./classify.ts";
import type { Note, Reading } from "./note.ts";
import { outlineOf } from "./outline.ts";
import { openingOf, readSections } from "./sections.ts";
import { namesSubject } from "./titles.ts";

const LONG = 3000;
/** Keys that become the memory's own, and those that only a site or an editor uses. */
const TAKEN =
  /^(id|title|tags|aliases|keywords|files|triggers|pinned|created|expires|permalink|layout|parent|nav_order|cssclass(es)?)$/;

/** The header's other keys are part of what the note says. */
function propertiesOf({ header }: Note): string {
  const lines = Object.entries(header)
    .filter(([key, value]) => !TAKEN.test(key) && !(key === "type" && isMemoryType(asString(value)?.toLowerCase())))
    .map(([key, value]) => [key, asString(value)?.trim() ?? readList(value).join(", ")])
    .flatMap(([key, value]) => (value ? `- ${key}: ${value}` : []));
  return lines.length ? `Properties:\n${lines.join("\n")}` : "";
}

export function readPlainNote(note: Note): Reading {
  const { tags, keywords, files, triggers, pinned, created, expires } = readFields(note.header, () => undefined);
  const fields = { tags, keywords, files, triggers, pinned, created, expires };
  const { heading, start } = outlineOf(note.body);
  const title = asString(note.header.title) || heading || path.parse(note.file).name.replace(/[-_]+/g, " ");
  const properties = propertiesOf(note);

  if (note.body.length > LONG || !namesSubject(title)) {
    const { pieces, leftOut } = readSections(note, title);
    const withProperties = (text: string, i: number): string => (i === 0 ? `${text}\n\n${properties}`.trim() : text);
    return {
      pieces: pieces.map((piece, i) => ({ ...piece, ...fields, text: withProperties(piece.text, i) })),
      leftOut,
    };
  }
  const rest = note.body.slice(start).replace(/^.*(\n=+)?/, "");
  const prose = (heading === title ? note.body.slice(0, start) + rest : note.body).trim();
  const text = `${prose}\n\n${properties}`.trim();
  const stated = asString(note.header.type)?.toLowerCase();
  const type = isMemoryType(stated) ? stated : classify([title], prose);
  return { pieces: text ? [{ ...fields, type, title, text, quote: openingOf(prose) || title }] : [], leftOut: [] };
}
