import { checksumByLoop } from "./checksum.ts";
import { bucketOf, MAGIC, PREAMBLE_BYTES, padded, type Span } from "./table.ts";

const KEYS_PER_BUCKET = 4;

/** Lays out the file that `Table` reads. */
export class TableWriter {
  #bytes = Buffer.alloc(1 << 16);
  #view = new DataView(this.#bytes.buffer);
  #words = new Int32Array(this.#bytes.buffer);
  #end = PREAMBLE_BYTES;
  readonly #spans: [key: string, span: Span][] = [];

  #reserve(length: number): void {
    if (this.#end + length <= this.#bytes.length) return;
    const larger = Buffer.alloc(2 * (this.#end + length));
    this.#bytes.copy(larger, 0, 0, this.#end);
    this.#bytes = larger;
    this.#words = new Int32Array(larger.buffer);
    this.#view = new DataView(larger.buffer);
  }

  #append(value: string | ArrayLike<number>): Span {
    const offset = this.#end;
    const isText = typeof value === "string";
    this.#reserve(padded(value.length * 4));
    const length = isText ? this.#bytes.write(value, offset) : value.length * 4;
    for (let i = 0; !isText && i < value.length; i++) this.#words[offset / 4 + i] = value[i] as number;
    this.#end += padded(length);
    return [offset, length, checksumByLoop(this.#view, offset, padded(length), offset + length)];
  }

  /** A value is text, or 32-bit integers. */
  put(key: string, value: string | ArrayLike<number>): void {
    this.#spans.push([key, this.#append(value)]);
  }

  finish(): Buffer {
    const count = Math.ceil((this.#spans.length + 1) / KEYS_PER_BUCKET);
    const buckets = Array.from({ length: count }, (): (string | number)[] => []);
    for (const [key, span] of this.#spans) buckets[bucketOf(key, count)]?.push(key, ...span);
    const [directory] = this.#append(buckets.flatMap((bucket) => this.#append(JSON.stringify(bucket))));
    this.#words.set([MAGIC, count, directory]);
    this.#words[3] = checksumByLoop(this.#view, 0, PREAMBLE_BYTES - 4, 0);
    return this.#bytes.subarray(0, this.#end);
  }
}
