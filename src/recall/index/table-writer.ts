import { bucketOf, checksum, MAGIC, PREAMBLE_BYTES, padded, type Span } from "./table.ts";

const KEYS_PER_BUCKET = 4;

/** Lays out the file that `Table` reads. */
export class TableWriter {
  #bytes = Buffer.alloc(1 << 16);
  #end = PREAMBLE_BYTES;
  readonly #spans: [key: string, span: Span][] = [];

  #reserve(length: number): void {
    if (this.#end + length <= this.#bytes.length) return;
    const larger = Buffer.alloc(2 * (this.#end + length));
    this.#bytes.copy(larger, 0, 0, this.#end);
    this.#bytes = larger;
  }

  #append(value: string | ArrayLike<number>): Span {
    const offset = this.#end;
    const isText = typeof value === "string";
    this.#reserve(padded(value.length * 4));
    const length = isText ? this.#bytes.write(value, offset) : value.length * 4;
    const words = new Int32Array(this.#bytes.buffer, offset, padded(length) / 4);
    if (!isText) words.set(value);
    this.#end += padded(length);
    return [offset, length, checksum(words, offset)];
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
    const preamble = new Int32Array(this.#bytes.buffer, 0, PREAMBLE_BYTES / 4);
    preamble.set([MAGIC, count, directory]);
    preamble[3] = checksum(preamble.subarray(0, 3), 0);
    return this.#bytes.subarray(0, this.#end);
  }
}
