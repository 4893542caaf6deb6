// Bundles the page into the folder given, and adds its packages' licences to the notices beside
// that folder. The CLI's build calls this, and ships the result.
import { resolve } from "node:path";
import { build } from "esbuild";
import { esbuildNotices } from "../../scripts/notices.mjs";

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["page/index.html", "page/icon.svg", "page/main.tsx", "page/layout-worker.ts"],
  outdir: resolve(process.argv[2]),
  loader: { ".html": "copy", ".svg": "copy" },
  conditions: ["peaks-source"],
  plugins: [esbuildNotices(resolve(process.argv[2], ".."))],
  bundle: true,
  minify: true,
  target: "es2023",
  logLevel: "warning",
  // Only redaction uses `import.meta`, and that is left out of the page.
  logOverride: { "empty-import-meta": "silent" },
});
