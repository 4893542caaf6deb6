import { posix } from "node:path";
import { present } from "@peaks/text";
import { above, type ProjectFiles } from "../files.js";
import { ifLocked, inCi, type Language } from "../language.js";

const manifestAt = (files: ProjectFiles, prefix = ""): string =>
  files.read(`${prefix}Cargo.toml`) ?? "";
const isWorkspace = (manifest: string): boolean => /^\s*\[workspace[\].]/m.test(manifest);

/** Cargo takes a crate under a workspace for its member, unless it is excluded or a workspace itself. */
function isMember(files: ProjectFiles): boolean {
  const top = above(files, (prefix) => isWorkspace(manifestAt(files, prefix)));
  // A workspace above the root has no check of its own here.
  if (!top || isWorkspace(manifestAt(files)) || files.pathOf(top).startsWith("..")) return false;
  const own = posix.relative(`/${files.pathOf(top)}`, `/${files.pathOf(".")}`);
  const section = manifestAt(files, top)
    .split(/^\s*\[/m)
    .find((part) => part.startsWith("workspace]"));
  const excluded =
    /^\s*exclude\s*=\s*\[([^\]]*)/m.exec(section ?? "")?.[1]?.match(/[^\s"',]+/g) ?? [];
  return !excluded.some((folder) => `${own}/`.startsWith(posix.join(folder, "/")));
}

export const rust: Language = {
  name: "rust",
  manifests: ["Cargo.toml"],
  extensions: ["rs"],
  checks(place) {
    const { files } = place;
    if (isMember(files)) return {};
    const hasLints =
      ["clippy.toml", ".clippy.toml"].some(files.has) || /lints\.clippy\]/.test(manifestAt(files));
    const [clippy] = inCi(place, /^cargo clippy\b(?!.*--target )/);
    return {
      lint: present(clippy ?? (hasLints && "cargo clippy --workspace")),
      format: inCi(place, /^cargo fmt\b.* --check\b/).slice(0, 1),
      test: ["cargo test --workspace"],
    };
  },
  links(files) {
    const text = manifestAt(files).replace(/^[ \t\uFEFF]+/gm, "");
    const own = /^\[package\][\s\S]*?^name *= *["']([^"']+)/m.exec(text)?.[1];
    // Only a crate that is taken from a path, or through the workspace, can be a sibling.
    const local =
      /^(?:([\w-]+)(?: *= *\{[^}]*\b|\.)(?:path|workspace) *=.*|\[[^\]]*dependencies\.([\w-]+)\][^[]*)/gm;
    const needs = [...text.matchAll(local)].flatMap(([entry, inline, table]) =>
      present(/\bpackage *= *["']([^"']+)/.exec(entry)?.[1] ?? inline ?? table),
    );
    return { names: present(own), needs };
  },
  setup: ifLocked("Cargo.lock", "cargo fetch --locked"),
};
