/** The folder that holds a path. The root is `""`. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function extensionOf(name: string): string {
  const dot = name.lastIndexOf(".");
  return dot < 0 ? "" : name.slice(dot + 1);
}

export function pathIn(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** A path as seen from a folder that holds it. */
export function below(folder: string, path: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}

/** A folder and every folder above it, up to the root. */
export function upFrom(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...upFrom(parentOf(folder))];
}

const extensions: Record<string, string> = {
  TypeScript: "ts tsx mts cts",
  JavaScript: "js jsx mjs cjs",
  Vue: "vue",
  Svelte: "svelte",
  Astro: "astro",
  CoffeeScript: "coffee",
  Python: "py",
  Jupyter: "ipynb",
  Go: "go",
  Rust: "rs",
  Java: "java",
  Kotlin: "kt",
  Scala: "scala",
  Groovy: "groovy",
  Clojure: "clj cljs cljc",
  "C#": "cs",
  "F#": "fs",
  C: "c h",
  "C++": "cc cpp cxx hpp hh cu",
  "Objective-C": "m mm",
  Swift: "swift",
  Dart: "dart",
  Ruby: "rb",
  PHP: "php",
  Perl: "pl pm",
  Elixir: "ex",
  Erlang: "erl",
  Haskell: "hs",
  OCaml: "ml",
  Elm: "elm",
  Lua: "lua",
  R: "r R",
  Julia: "jl",
  Zig: "zig",
  Nim: "nim",
  Fortran: "f90",
  Solidity: "sol",
  Terraform: "tf",
  Shell: "sh bash zsh",
  PowerShell: "ps1",
};

/** The programming language of each file extension. */
export const languageOf: ReadonlyMap<string, string> = new Map(
  Object.entries(extensions).flatMap(([language, list]) =>
    list.split(" ").map((extension) => [extension, language] as const),
  ),
);

const webLanguages = new Set(["TypeScript", "JavaScript", "Vue", "Svelte", "Astro"]);

/** Whether files with this extension hold JavaScript or TypeScript. */
export function isWebCode(extension: string): boolean {
  return webLanguages.has(languageOf.get(extension) ?? "");
}

export function isComponent(extension: string): boolean {
  return /^(?:[jt]sx|vue|svelte|astro)$/.test(extension);
}

export function isStylesheet(extension: string): boolean {
  return /^(?:p?css|less|s[ac]ss)$/.test(extension);
}
