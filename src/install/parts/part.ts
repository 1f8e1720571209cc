/** A file while a plan edits it. */
export interface Draft {
  /** Left empty, the file is deleted. */
  text: string;
  /** What only the time of the install can tell about the file, such as an empty list that was already there. */
  before: Record<string, string>;
}

/** One thing that mem puts in one file. Its methods throw a SyntaxError on a file that they cannot read. */
export interface Part {
  what: "hooks" | "MCP server" | "instructions" | "skill" | "git exclude";
  file: string;
  /** Where in the file, if it can hold more than one part of this kind. */
  place?: string;
  isIn(draft: Draft): boolean;
  /** Safe to repeat. Gives a warning where something of the user's own is in the way. */
  add(draft: Draft): string | undefined;
  remove(draft: Draft): void;
}
