import MurmurHash3 from "imurmurhash";

/**
 * 16 hex digits that tell one text from another. They guard against accident, not attack, and
 * loading `node:crypto` would take a tenth of a small command's time.
 */
export function hashText(text: string): string {
  const half = (seed: number): string =>
    MurmurHash3(text, seed).result().toString(16).padStart(8, "0");
  return half(0) + half(0x9e3779b9);
}
