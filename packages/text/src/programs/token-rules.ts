// secretlint's rules for token shapes. They are built into a file of their own, which is loaded on first need.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** These report a whole URL, key or assignment, or read files. `redact` takes just the value out of those. */
const leftOut = /-(aws|gcp|basicauth|privatekey|database-connection-string|filter-comments)$/;

/** The tokens in a text. */
export function findTokens(content: string): string[] {
  const found: string[] = [];
  const context = {
    sharedOptions: {},
    createTranslator: () => () => "",
    report: ({ range }: { range: readonly [number, number] }) =>
      found.push(content.slice(...range)),
  };
  // secretlint's own engine is asynchronous and needs a later Node. A rule uses no more of it than this.
  for (const { create } of rules.filter((rule) => !leftOut.test(rule.meta.id))) {
    const scanner: { file?(source: object): void } = Reflect.apply(create, undefined, [
      context,
      {},
    ]);
    scanner.file?.({ content, ext: ".txt" });
  }
  return found;
}
