/** 16 hex digits to name a file by. Not for security; `node:crypto` costs a hook too much to load. */
export function shortHash(text: string): string {
  let a = 0x811c9dc5;
  let b = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    a = Math.imul(a ^ unit, 0x01000193);
    b = Math.imul((b ^ unit) + (b >>> 15), 0x85ebca6b);
  }
  return hex(a ^ (b >>> 13)) + hex(b ^ (a >>> 11));
}

function hex(word: number): string {
  const mixed = Math.imul(word ^ (word >>> 16), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 16)) >>> 0).toString(16).padStart(8, "0");
}
