import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, sep } from "node:path";
import { type Env, exists, readText } from "@peaks/runtime-fs";

// A check must test the code in its own checkout. Installed links to another one would defeat that.

/**
 * Python runs this at start-up, after it has read its editable installs. Whatever leads to the same
 * project in another checkout is turned to this one, and any module that still comes from there is noted.
 */
const SITECUSTOMIZE = `
import atexit, importlib.machinery, importlib.util, json, os, site, sys
from urllib.parse import unquote, urlparse

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "top"), encoding="utf-8") as file:
    TOP = file.read()

def checkout_of(path):
    while path != os.path.dirname(path):
        if os.path.exists(os.path.join(path, ".git")):
            return path
        path = os.path.dirname(path)

def name_in(folder):
    for manifest in ("pyproject.toml", "setup.cfg", "setup.py"):
        try:
            with open(os.path.join(folder, manifest), "rb") as file:
                for line in file:
                    if line.replace(b" ", b"").startswith(b"name="):
                        return line.strip()
        except OSError:
            pass

def is_installed(path):
    return "site-packages" in path or "dist-packages" in path or path.startswith(sys.base_prefix + os.sep + "lib")

def twin_of(path):
    "The same place in this checkout, for a path in another checkout of the same project."
    path = os.path.realpath(path)
    other = None if is_installed(path) else checkout_of(path)
    if other is None or other == TOP or not is_same(other, path):
        return None
    return os.path.normpath(os.path.join(TOP, os.path.relpath(path, other)))

def is_same(other, path):
    with open(os.path.join(HERE, "checkouts"), encoding="utf-8") as file:
        if other in file.read().split("\\n"):
            return True
    while len(path) >= len(other):
        if name_in(path):
            return name_in(path) == name_in(os.path.join(TOP, os.path.relpath(path, other)))
        path = os.path.dirname(path)
    return False

def copied_sources():
    "The source folders of this checkout from which a pure Python package was installed as a copy."
    for folder in filter(os.path.isdir, site.getsitepackages() if hasattr(site, "getsitepackages") else []):
        for info in os.listdir(folder):
            try:
                with open(os.path.join(folder, info, "direct_url.json"), encoding="utf-8") as file:
                    origin = json.load(file)
                with open(os.path.join(folder, info, "WHEEL"), encoding="utf-8") as file:
                    is_pure = "Root-Is-Purelib: true" in file.read()
            except (OSError, ValueError):
                continue
            if is_pure and not origin.get("dir_info", {"editable": True}).get("editable"):
                project = os.path.realpath(unquote(urlparse(origin["url"]).path))
                project = twin_of(project) or project
                if checkout_of(project) == TOP:
                    source = os.path.join(project, "src")
                    yield source if os.path.isdir(source) else project

def note_strangers():
    folders = {os.path.dirname(vars(module).get("__file__") or "") for module in list(sys.modules.values()) if type(module) is type(sys)}
    for folder in folders:
        if folder and twin_of(folder):
            with open(os.path.join(HERE, "strangers"), "a", encoding="utf-8") as file:
                file.write(folder + "\\n")

sys.path[:] = [(entry and twin_of(entry)) or entry for entry in sys.path if entry != HERE]
sys.path[:0] = list(copied_sources())
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for package, path in getattr(finder, "MAPPING", {}).items():
            finder.MAPPING[package] = twin_of(path) or path
        for paths in getattr(finder, "NAMESPACES", {}).values():
            paths[:] = [twin_of(path) or path for path in paths]
atexit.register(note_strangers)

# The system or the project may have a sitecustomize too.
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
`;

/** Keeps Python to the checkout at `top`. `strangers` gives the folders elsewhere that it imported from all the same. */
export function guardPython(
  folder: string,
  env: Env,
  top: string,
  others: readonly string[],
): { env: Env; strangers(): string[] } {
  mkdirSync(folder);
  const files = { "sitecustomize.py": SITECUSTOMIZE, top, checkouts: others.join("\n") };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return {
    env: { ...env, PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter) },
    strangers: () => [...new Set(readText(folder, "strangers")?.split("\n").filter(Boolean))],
  };
}

/** Where Node would find a package from a folder. */
function installedAt(folder: string, name: string): string | undefined {
  const path = join(folder, "node_modules", name);
  if (exists(path, ".")) return realpathSync(path);
  return dirname(folder) === folder ? undefined : installedAt(dirname(folder), name);
}

/**
 * The folders in other checkouts that Node would take for these workspace members. A worktree without
 * its own `node_modules` finds those of the checkout around it, whose links lead to that one's code.
 */
export function strangeMembers(
  root: string,
  imports: readonly { from: string; name: string; folder: string }[],
): string[] {
  const found = imports.flatMap(({ from, name, folder }) => {
    const target = installedAt(join(root, from), name);
    const isLink = target && !target.includes(`${sep}node_modules${sep}`);
    return isLink && target !== realpathSync(join(root, folder)) ? target : [];
  });
  return [...new Set(found)];
}
