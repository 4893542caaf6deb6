import MurmurHash3 from "imurmurhash";

/**
 * 16 hex digits that tell one text from another. They guard against accident, not attack, and
 * loading `node:crypto` would take a tenth of a small command's time.
 */
export function hashText(text: string): string {
  return hashOfAll([text]);
}

/** The exclusive-or of a hash and those of some texts. Adding a text twice takes it out again. */
export function hashOfAll(texts: Iterable<string>, hash: string = "0".repeat(16)): string {
  let [high, low] = [Number.parseInt(hash.slice(0, 8), 16), Number.parseInt(hash.slice(8), 16)];
  for (const text of texts) {
    high ^= MurmurHash3(text, 0).result();
    low ^= MurmurHash3(text, 0x9e3779b9).result();
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** 32 bits that tell one version of a text from another, in a third of `hashText`'s time. */
export function checksum(text: string): number {
  // MurmurHash3 lets the upper half of a wide character overlap its neighbour, so it gets bytes.
  return MurmurHash3(Buffer.from(text).toString("latin1")).result();
}
