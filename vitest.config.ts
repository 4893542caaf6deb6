import { defineConfig } from "vitest/config";

/** Serves the whole workspace, and each package alone when vitest starts in its folder. */
export default defineConfig({
  ssr: { resolve: { conditions: ["peaks-source"] } },
  test: {
    include: ["test/**/*.test.ts", "{packages,apps,tools}/*/test/**/*.test.ts"],
    setupFiles: ["seed", "equality"].map(
      (name) => `${import.meta.dirname}/tools/testkit/src/${name}.ts`,
    ),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
});
