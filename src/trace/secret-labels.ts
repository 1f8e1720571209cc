// Secrets that only the words around them give away. Every search is bounded, so time grows in line with the text.
import { allMatches } from "./matches.ts";

export interface Secret {
  kind: string;
  index: number;
  length: number;
}

/** In each, the one group is the secret, and it ends the match. */
const CONTEXTS: [kind: string, pattern: RegExp][] = [
  ["url-password", /:\/\/[^\s:/@"']{0,100}:([^\s/"'`]{1,200})(?=@[\w[])/g],
  ["url-token", /:\/\/([\w-]{20,200})(?=@\w)/g],
  ["url-token", /[?&](?:sig|signature|x-amz-signature|x-goog-signature|key)=([\w%+/=.~-]{20,})/gi],
  ["authorization", /\bauthorization["']?\]?[ \t]{0,3}[:=,][ \t]{0,3}["'`]?(?:bearer|basic|token) ([\w+/=.~-]{8,})/gi],
  ["authorization", /\b(?:bearer |authorization: )(?=[\w+/=.~-]{0,60}\d)([\w+/=.~-]{16,})/gi],
  ["cookie", /\bcookie: ?([\w.-]{1,60}=[^\s"'`]{8}[^\n"'`]*)/gi],
  ["docker-auth", /"auth": ?"([A-Za-z\d+/]{16,}={0,2})/g],
  ["password", /\bcurl\b[^\n]{0,200}? (?:-u|--user) ?["']?[^\s:]{1,80}:([^\s"']{4,})/g],
  [
    "password",
    /\b(?:(?:mysql\w{0,5}|mariadb)\b[^\n]{0,200}? -p|sshpass -p ?|redis-cli\b[^\n]{0,200}? -a )["']?([^\s"']{4,})/g,
  ],
  ["password", /\b(?:login \S{1,80}\s{1,9}password |identified by '|with password ')([^\s']{6,})/gi],
];

const LABEL =
  /(?:pass(?:word|wd|phrase)?|pwd|secret(?:_key_base)?|token|credentials?|_auth|(?:api|access|secret|private|account|signing|encryption|master|license|auth|app|client)[_ -]?key|_key)(\\?["'`]?\]?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20}| is:? | |>)/gi;
const QUOTED = /\\?(["'`])([^\n]{0,4000}?)\\?\1/y;
const BARE = /[^\s"'`\\]{1,4000}/y;

const PLACEHOLDER =
  /^(?:[<[{(%*.…=/~-]|\$(?:[{(]|[A-Z_]+\b|[a-z_]+$)|your|true$|false$|null$|none$|undefined$)|\$\{|\{\{|\.\.\.|…|xxxx|\*\*\*|redacted|placeholder|changeme/i;
/** A call, an index, or a path through an object. */
const EXPRESSION = /^[!&*]?[A-Za-z_][\w.?:]*[([<]|^[!&*]?[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$/;
const TYPE_NAME = /^(?:string|str|bytes|boolean|number|unknown|required|optional|[A-Z][a-z]+|[a-z]+(?:[A-Z][a-z]+)+)$/;
const NAMES_A_SECRET = /^[a-z_ .:-]*(?:pass|pwd|secret|token|key|credential)[a-z_ .:-]*$/i;

/** Letters with digits, or a run that changes case too often to be words. */
function looksRandom(value: string): boolean {
  if (/\s/.test(value)) return false;
  if (/\d/.test(value) && /[a-z]/i.test(value)) return true;
  return value.length >= 16 && (value.match(/[a-z][A-Z]/g)?.length ?? 0) > value.length / 6;
}

interface Assignment {
  name: string;
  sign: string;
  value: string;
  quoted: boolean;
  /** Nothing follows the value on its line, as in YAML and INI files. */
  endsLine: boolean;
  /** It is a command's option. */
  flag: boolean;
}

function isSecret({ name, sign, value, quoted, endsLine, flag }: Assignment): boolean {
  if (value.length < 4 || value.length > 4000) return false;
  const isOpaque = /^[/+-][\w/+=-]{30,}$/.test(value) && /\d/.test(value) && /[A-Z]{2}/.test(value);
  if ((PLACEHOLDER.test(value) && !isOpaque) || (!quoted && EXPRESSION.test(value))) return false;
  const isPassword = /password$|passwd$|passphrase$|_pass$|_pwd$/i.test(name) || /[a-z]Pass$|^Pwd$/.test(name);
  const isVariable = name === name.toUpperCase() && sign === "=";
  if (/pass$|pwd$/i.test(name) && !isPassword && !/^(?:pass|pwd)$/.test(name)) return false;
  if (/_key$/i.test(name) && !/(?:api|access|secret|private|account|signing|encryption|master|auth)_key$/i.test(name)) {
    return name === name.toUpperCase() && !/PUBLI|CACHE/.test(name) && value.length >= 20 && looksRandom(value);
  }
  if (sign === " " && !flag) return isPassword && quoted && value.length >= 8 && looksRandom(value);
  if (/^[ >]/.test(sign) && !/[:=]/.test(sign)) return value.length >= (isPassword ? 6 : 12) && looksRandom(value);
  if (NAMES_A_SECRET.test(value)) return isPassword && isVariable;
  if (isVariable) return isPassword || value.length >= 8;
  if (!isPassword) return value.length >= 12 && looksRandom(value);
  if (quoted) return value.length >= 6 && (!/^[A-Z][a-z]* /.test(value) || /\d/.test(value));
  return value.length >= 6 && (looksRandom(value) || ((endsLine || flag) && !TYPE_NAME.test(value)));
}

function readValue(text: string, at: number, name: string): { index: number; value: string; quoted: boolean } {
  QUOTED.lastIndex = at;
  const quoted = QUOTED.exec(text);
  if (quoted) return { index: text.indexOf(quoted[1] ?? "", at) + 1, value: quoted[2] ?? "", quoted: true };
  const index = /["']/.test(text[at] ?? "") ? at + 1 : at;
  BARE.lastIndex = index;
  const word = BARE.exec(text)?.[0] ?? "";
  // A password in an environment file may hold any punctuation. Elsewhere it ends a value.
  const end = name === name.toUpperCase() ? /[,;.)]$/ : /[,;<]|&\w{1,30}=|[.)}]{1,9}$/;
  return { index, value: word.split(end, 1)[0] ?? "", quoted: false };
}

function* assignedSecrets(text: string): Generator<Secret> {
  for (const match of allMatches(text, LABEL)) {
    const sign = match[1] ?? "";
    const after = match.index + match[0].length;
    const start = /[\w-]*$/.exec(text.slice(Math.max(0, match.index - 40), match.index))?.[0] ?? "";
    const name = start + match[0].slice(0, -sign.length);
    const { index, value, quoted } = readValue(text, after, name);
    const endsLine = /^\r?(?:\n|$)/.test(text.slice(index + value.length, index + value.length + 2));
    if (isSecret({ name, sign, value, quoted, endsLine, flag: name.startsWith("--") })) {
      yield { kind: /pass|pwd/i.test(name) ? "password" : "credential", index, length: value.length };
    }
  }
}

export function* labelledSecrets(text: string): Generator<Secret> {
  for (const [kind, pattern] of CONTEXTS) {
    for (const { 0: whole, 1: value = "", index } of allMatches(text, pattern)) {
      const start = value.slice(0, 200);
      if (/^[<[{$%*]/.test(start) && PLACEHOLDER.test(start)) continue;
      if (kind === "authorization" && NAMES_A_SECRET.test(start)) continue;
      yield { kind, index: index + whole.length - value.length, length: value.length };
    }
  }
  yield* assignedSecrets(text);
}
