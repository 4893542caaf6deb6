import { createHash, randomInt } from "node:crypto";

export function newSeed(): string {
  return String(randomInt(1_000_000));
}

/** Choices that the same seed makes again. */
export class Random {
  private readonly seed: string;
  private drawn = 0;

  constructor(seed: string) {
    this.seed = seed;
  }

  /** A whole number from zero up to, but not including, `limit`. */
  below(limit: number): number {
    const hash = createHash("sha1")
      .update(`${this.seed}/${this.drawn++}`)
      .digest();
    return hash.readUInt32BE() % limit;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}
