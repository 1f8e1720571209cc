// A read-only hash table in one file, from which a hook reads a few values without loading the rest.
//
//   preamble    magic, number of buckets, where the directory starts, checksum
//   values      each padded to four bytes
//   buckets     JSON: key, then its value's span, for each key that hashes there
//   directory   one span for each bucket
//
// A span is an offset, a length and a checksum, so damage is noticed by whoever reads it and changes no answer.
import { errorCode } from "../../util/errors.ts";
import { checksum } from "./checksum.ts";

export const MAGIC = 0x496d656d;
export const PREAMBLE_BYTES = 16;
const SPAN_BYTES = 12;
const DAMAGED = "damaged-index";

export type Span = [offset: number, length: number, checksum: number];
type Bucket = (string | number)[];

/** Where a table's bytes are. */
export interface Source {
  size: number;
  read(into: Uint8Array, offset: number): void;
  close(): void;
}

export const isDamage = (error: unknown): boolean => errorCode(error) === DAMAGED;
export const damage = (): Error => Object.assign(new Error("the index is damaged"), { code: DAMAGED });
export const padded = (length: number): number => Math.ceil(length / 4) * 4;

export function bucketOf(key: string, buckets: number): number {
  let hash = 0;
  for (let i = 0; i < key.length; i++) hash = (hash * 127 + key.charCodeAt(i)) % 8_388_593;
  return hash % buckets;
}

export class Table {
  readonly #source: Source;
  readonly #buckets: number;
  readonly #directory: number;

  constructor(source: Source) {
    this.#source = source;
    const preamble = this.#words(0, PREAMBLE_BYTES);
    if (preamble[0] !== MAGIC || preamble[3] !== checksum(Buffer.from(preamble.buffer, 0, PREAMBLE_BYTES - 4), 0))
      throw damage();
    this.#buckets = preamble[1] as number;
    this.#directory = preamble[2] as number;
    if (this.#directory + this.#buckets * SPAN_BYTES !== source.size) throw damage();
  }

  #words(offset: number, length: number): Int32Array {
    if (offset < 0 || length < 0 || offset + length > this.#source.size) throw damage();
    const bytes = new Uint8Array(padded(length));
    this.#source.read(bytes, offset);
    return new Int32Array(bytes.buffer);
  }

  #value([offset, length, sum]: Span): Int32Array {
    const words = this.#words(offset, length);
    if (checksum(Buffer.from(words.buffer), offset + length) !== sum) throw damage();
    return words;
  }

  #text(span: Span): string {
    return Buffer.from(this.#value(span).buffer, 0, span[1]).toString();
  }

  #bucket(number: number): Bucket {
    const span = this.#words(this.#directory + number * SPAN_BYTES, SPAN_BYTES);
    return JSON.parse(this.#text([span[0], span[1], span[2]] as Span));
  }

  #find(key: string): Span | undefined {
    const bucket = this.#bucket(bucketOf(key, this.#buckets));
    const at = bucket.indexOf(key);
    return at < 0 ? undefined : (bucket.slice(at + 1, at + 4) as Span);
  }

  /** The size of a value in bytes, without reading it. */
  sizeOf(key: string): number {
    return this.#find(key)?.[1] ?? 0;
  }

  words(key: string): Int32Array {
    const span = this.#find(key);
    return span ? this.#value(span) : new Int32Array(0);
  }

  text(key: string): string {
    const span = this.#find(key);
    return span ? this.#text(span) : "";
  }

  /** Reads every value, and throws if one is damaged. */
  verify(): void {
    for (let number = 0; number < this.#buckets; number++) {
      const bucket = this.#bucket(number);
      for (let at = 0; at < bucket.length; at += 4) this.#value(bucket.slice(at + 1, at + 4) as Span);
    }
  }

  close(): void {
    this.#source.close();
  }
}

export const tableOf = (bytes: Uint8Array): Table =>
  new Table({
    size: bytes.length,
    read: (into, offset) => into.set(bytes.subarray(offset, offset + into.length)),
    close: () => {},
  });
