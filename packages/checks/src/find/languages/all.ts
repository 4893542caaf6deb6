import type { Language } from "../language.js";
import { ifLocked } from "../language.js";
import { deno } from "./deno.js";
import { go } from "./go.js";
import { gradle, maven } from "./jvm.js";
import { node } from "./node.js";
import { python } from "./python.js";
import { rust } from "./rust.js";

/** A language whose projects are recognised, so that their source is not taken for covered, but whose checks must be configured. */
function unchecked(
  name: string,
  manifest: string,
  extension: string,
  setup?: Language["setup"],
): Language {
  return { name, manifests: [manifest], extensions: [extension], checks: () => ({}), setup };
}

export const languages: readonly Language[] = [
  node,
  deno,
  go,
  rust,
  python,
  maven,
  gradle,
  unchecked("ruby", "Gemfile", "rb", ifLocked("Gemfile.lock", "bundle install")),
  unchecked("php", "composer.json", "php", ifLocked("composer.lock", "composer install")),
  unchecked("elixir", "mix.exs", "ex", ifLocked("mix.lock", "mix deps.get")),
  unchecked("dart", "pubspec.yaml", "dart"),
  unchecked("swift", "Package.swift", "swift"),
];
