import { present } from "@peaks/text";
import type { ProjectFiles } from "../files.js";
import { ifLocked, inCi, type Language } from "../language.js";

const manifests = ["deno.json", "deno.jsonc"];

/** What a task runs. The config may have comments, so it is searched as text, past the settings of the same name. */
export function denoTask(files: ProjectFiles, name: string): string | undefined {
  const task = new RegExp(
    `"${name}"\\s*:\\s*("(\\\\.|[^"])*"|\\{[^}]*"(command|dependencies)"[^}]*\\})`,
  );
  return task.exec(manifests.map(files.read).join("\n"))?.[1];
}

export const deno: Language = {
  name: "deno",
  manifests,
  extensions: "js mjs jsx ts mts tsx".split(" "),
  checks(place) {
    const { files } = place;
    // A package that is also published for Deno is tested by its own scripts.
    if (/"test"\s*:/.test(files.read("package.json") ?? "")) return {};
    const task = (name: string): string | undefined => denoTask(files, name) && `deno task ${name}`;
    const [test = "deno test"] = [...present(task("test")), ...inCi(place, /^deno test\b/)];
    return {
      typecheck: inCi(place, /^deno check\b/),
      lint: present(task("lint") || inCi(place, /^deno lint\b/)[0]),
      format: inCi(place, /^deno fmt\b.* --check\b/),
      test: [test],
    };
  },
  setup: ifLocked("deno.lock", "deno install --frozen"),
};
