// A value's bytes, read as one big-endian number, modulo a prime. There are two ways to work that out, because a
// process that lives for milliseconds pays more to have a loop compiled than to run it.

/** 2^32 - 5, so shifting by a word multiplies the remainder by 5. */
const PRIME = 4_294_967_291;
/** Above this, the loop is worth compiling. */
const SHORT_BYTES = 64 * 1024;

/** `seed` stands before the bytes, so that zeros, or the right bytes in the wrong place, do not pass. */
export function checksumByLoop(view: DataView, start: number, length: number, seed: number): number {
  let sum = seed + 1;
  for (let at = start; at < start + length; at += 4) {
    sum = sum * 5 + view.getUint32(at);
    sum -= Math.floor(sum / PRIME) * PRIME;
  }
  return sum | 0;
}

/** The length of `bytes` is a multiple of four. */
export function checksum(bytes: Buffer, seed: number): number {
  if (bytes.length > SHORT_BYTES)
    return checksumByLoop(new DataView(bytes.buffer), bytes.byteOffset, bytes.length, seed);
  return Number(BigInt(`0x${(seed + 1).toString(16)}${bytes.toString("hex")}`) % BigInt(PRIME)) | 0;
}
