import { posix } from "node:path";
import type { Size } from "@peaks/gates";
import { diffText, type FileChange, type Tree, textsOf } from "@peaks/git";
import type { Subject } from "@peaks/requests";
import * as v from "valibot";

const manifest =
  /^(package\.json|(requirements|constraints).*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile|go\.mod|Cargo\.toml|pom\.xml|.*\.(gradle(\.kts)?|gemspec|csproj)|libs\.versions\.toml|Gemfile|composer\.json|deno\.jsonc?|pnpm-workspace\.yaml|pubspec\.yaml|mix\.exs|Package\.swift)$/;

const Package = v.pipe(v.string(), v.trim(), v.parseJson(), v.record(v.string(), v.unknown()));

/** The part of a `package.json` that decides what is installed, or all of one that cannot be read. */
function dependenciesIn(text?: string): string | undefined {
  const { success, output } = v.safeParse(Package, text);
  const isKept = ([key]: [string, unknown]): boolean =>
    /dependencies|overrides|resolutions|pnpm/i.test(key);
  return success ? JSON.stringify(Object.entries(output).filter(isKept)) : text;
}

function changesDependency({ store }: Tree, file: FileChange): boolean {
  const name = posix.basename(file.path);
  if (name !== "package.json")
    return manifest.test(name) || /(^|\/)requirements\/.*\.txt$/.test(file.path);
  const { before, after } = textsOf(store, file);
  return dependenciesIn(before) !== dependenciesIn(after);
}

/** How large a request's own change is. */
export function sizeOf({ request, code }: Subject, tree: Tree): Size {
  const classOf = (at: number): string | undefined => code.changes?.[at]?.class;
  const source = code.files.filter((_, at) => classOf(at) === "source");
  const hunks = diffText(tree.store, source).replace(
    /^diff --git [\s\S]*?(?=^@@|^diff --git )/gm,
    "",
  );
  return {
    lines: hunks.match(/^[+-]/gm)?.length ?? 0,
    limit: request.config.smallLines,
    dependencies: code.files
      .filter(
        (file, at) =>
          classOf(at) === "lockfile" || (classOf(at) !== "test" && changesDependency(tree, file)),
      )
      .map(({ path }) => path),
  };
}
