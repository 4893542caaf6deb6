import { inCi, type Language, present } from "../language.js";

const manifests = ["deno.json", "deno.jsonc"];

export const deno: Language = {
  name: "deno",
  manifests,
  extensions: "js mjs jsx ts mts tsx".split(" "),
  checks(place) {
    const { files } = place;
    // A package that is also published for Deno is tested by its own scripts.
    if (/"test"\s*:/.test(files.read("package.json") ?? "")) return {};
    const config = manifests.map(files.read).join("\n");
    const task = (name: string): string | false =>
      new RegExp(`"${name}"\\s*:\\s*("|\\{[^}]*"command")`).test(config) && `deno task ${name}`;
    const [test = "deno test"] = [...present(task("test")), ...inCi(place, /^deno test\b/)];
    return {
      typecheck: inCi(place, /^deno check\b/),
      lint: present(task("lint") || inCi(place, /^deno lint\b/)[0]),
      format: inCi(place, /^deno fmt\b.* --check\b/),
      test: [test],
    };
  },
  setup: (files) => (files.has("deno.lock") ? "deno install --frozen" : undefined),
};
