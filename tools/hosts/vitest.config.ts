import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@peaks/testkit": `${import.meta.dirname}/../testkit/src/index.ts` } },
  ssr: { resolve: { conditions: ["peaks-source"] } },
  test: { include: ["e2e/*.test.ts"], testTimeout: 120_000 },
});
