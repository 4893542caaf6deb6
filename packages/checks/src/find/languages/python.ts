import { present, quote } from "@peaks/text";
import type { Commands } from "../check.js";
import type { ProjectFiles } from "../files.js";
import { inCi, type Language, type Place } from "../language.js";
import { makeRule } from "./make.js";
import { type PythonSettings, readPythonSettings } from "./python-settings.js";

const isWindows = process.platform === "win32";

/** The tools that keep an environment, by their lockfile. */
const managers = [
  { lockfile: "uv.lock", run: "uv run", setup: "uv sync --frozen" },
  { lockfile: "poetry.lock", run: "poetry run", setup: "poetry install" },
  { lockfile: "pdm.lock", run: "pdm run", setup: "pdm sync" },
  { lockfile: "Pipfile.lock", run: "pipenv run", setup: "pipenv sync --dev" },
];

/** What puts a command into the environment of the tool that manages this project, if one does. */
function managerOf(files: ProjectFiles, settings: PythonSettings): string | undefined {
  const locked = files.ancestors
    .map((prefix) => managers.find(({ lockfile }) => files.has(prefix + lockfile)))
    .find(Boolean);
  if (locked) return locked.run;
  if (files.has("Pipfile")) return "pipenv run";
  const hatch = settings.tool("hatch")?.envs ?? /^\[envs\./m.test(files.read("hatch.toml") ?? "");
  return hatch && files.isInstalled("hatch") ? "hatch run" : undefined;
}

/** Gives a function that aims a command such as `mypy .` at the project's own environment. */
function launcher(files: ProjectFiles, settings: PythonSettings): (command: string) => string {
  const fileOf = (folder: string, program: string): string =>
    isWindows
      ? `${folder}\\Scripts\\${program}.exe`.replaceAll("/", "\\")
      : `${folder}/bin/${program}`;
  const environment = files.ancestors
    .flatMap((prefix) => [`${prefix}.venv`, `${prefix}venv`])
    .find((folder) => files.has(fileOf(folder, "python")));
  const manager = managerOf(files, settings);
  return (command) => {
    const [program = ""] = command.split(" ");
    const own = environment && fileOf(environment, program);
    if (own && files.has(own)) return own + command.slice(program.length);
    if (manager) return `${manager} ${command}`;
    return isWindows ? command : command.replace(/^python /, "python3 ");
  };
}

/** A CI command without whatever puts it into an environment. */
const bare = (command: string): string =>
  command.replace(
    /^((uv|poetry|pdm|pipenv|hatch) run( --[\w-]+(=\S+)?| --(group|extra) \S+)* +|uvx +)?(python3? -m +)?/,
    "",
  );

/** The commands in `tox.ini`, if the CI runs tox. They lose a condition before them and their `{posargs}`. */
function toxCommands(files: ProjectFiles, ci: readonly string[]): string[] {
  if (!ci.some((command) => /\btox\b/.test(command))) return [];
  const blocks =
    files
      .read("tox.ini")
      ?.replaceAll("\r", "")
      .match(/(?<=^commands *=).*(\n[ \t].*)*/gm) ?? [];
  return blocks
    .flatMap((block) => block.replace(/\\\n\s*/g, "").split("\n"))
    .map((line) =>
      line
        .replace(/^\s*([\w,!-]+: )?/, "")
        .replace("{envpython}", "python")
        .replace(/ *\{posargs:?([^}]*)\}/, " $1")
        .trim(),
    )
    .filter((line) => !line.includes("{"));
}

export function hasPythonTests(files: ProjectFiles): boolean {
  return [".", "tests", "test", "tests/unit", "tests/integration"].some((folder) =>
    files.list(folder).some((name) => /^test_.*\.py$|_test\.py$|^conftest\.py$/.test(name)),
  );
}

function testCommand(place: Place, settings: PythonSettings): string | undefined {
  const { files } = place;
  const usesPytest =
    settings.tool("pytest") ||
    settings.hasSection("pytest") ||
    settings.needs.some((name) => /^pytest(-|$)/.test(name)) ||
    ["pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py"].some(files.has) ||
    place.ci.some((command) => /^pytest\b/.test(command));
  if (usesPytest) return "python -m pytest";
  if (files.has("manage.py")) return "python manage.py test";
  const [unittest] = inCi(place, /^unittest\b/);
  if (unittest) return `python -m ${unittest}`;
  if (!hasPythonTests(files)) return undefined;
  // Nothing says that these are pytest's, so the project's own rule knows better.
  return makeRule(files, "test") ? "make test" : "python -m pytest";
}

/** Hatch keeps the test tools in an environment of their own, which only its settings name. */
function hatchTest(files: ProjectFiles, settings: PythonSettings): string {
  const envs = JSON.stringify(settings.tool("hatch")?.envs ?? files.read("hatch.toml"));
  if (envs.includes("hatch-test")) return "hatch test";
  return /"test":\{|envs\.test\]/.test(envs) ? "hatch run test:pytest" : "hatch run pytest";
}

/** What mypy is pointed at when neither its settings nor the CI say. */
function mypyTarget(files: ProjectFiles, settings: PythonSettings): string | undefined {
  const own = settings.tool("mypy");
  const ini = ["mypy.ini", ".mypy.ini", "setup.cfg"].map(files.read).join("\n");
  if (own?.files || own?.packages || own?.modules || /^files\s*=/m.test(ini)) return undefined;
  const module = settings.name.replaceAll("-", "_");
  return ["src", module].find((folder) => folder && files.has(folder)) ?? ".";
}

function checks({ ci, ...rest }: Place): Commands {
  const { files } = rest;
  const place = { ...rest, ci: [...ci, ...toxCommands(files, ci)].map(bare) };
  const settings = readPythonSettings(files);
  const launch = launcher(files, settings);
  const isSetUp = (tool: string, ...own: string[]): boolean =>
    !!settings.tool(tool) || settings.hasSection(tool) || own.some(files.has);
  /** As the CI calls a tool or else, if the project has settings for it, in the usual way. */
  const tool = (called: RegExp, usual?: string | false): string[] => {
    const found = inCi(place, called);
    return (found.length > 0 ? found : present(usual)).map(launch);
  };
  const hooks = files.ancestors.map((up) => files.read(`${up}.pre-commit-config.yaml`)).join("\n");
  const hasHook = (id: string): boolean => new RegExp(`^[ \\t-]*id: *${id}\\s`, "m").test(hooks);
  const hasRuff = isSetUp("ruff", "ruff.toml", ".ruff.toml");
  const target = mypyTarget(files, settings);
  const mypy = present("mypy", target && quote(target)).join(" ");
  const test = testCommand(place, settings);
  const command = test?.startsWith("python") ? launch(test) : test;
  const covers = test?.endsWith("pytest") && settings.needs.includes("pytest-cov");
  return {
    typecheck: [
      ...tool(/^mypy\b(?!.*--install-types)/, isSetUp("mypy", "mypy.ini", ".mypy.ini") && mypy),
      ...tool(/^((based)?pyright|ty check)\b/),
    ],
    lint: [
      ...tool(/^ruff check\b/, hasRuff && "ruff check ."),
      ...tool(
        /^flake8\b/,
        !hasRuff && isSetUp("flake8", ".flake8") && settings.needs.includes("flake8") && "flake8",
      ),
      ...tool(/^pylint\b/),
    ],
    format: [
      ...tool(
        /^ruff format\b.* --(check|diff)\b/,
        hasRuff && hasHook("ruff-format") && "ruff format --check .",
      ),
      ...tool(/^(black|isort)\b.* (--check(-only)?|-c)( |$)/),
    ],
    test: present(command?.startsWith("hatch") ? hatchTest(files, settings) : command),
    coverage: present(covers && `${test} --cov --cov-report=lcov`).map(launch),
  };
}

export const python: Language = {
  name: "python",
  manifests:
    "pyproject.toml setup.py setup.cfg Pipfile requirements.txt manage.py pytest.ini pytest.toml tox.ini".split(
      " ",
    ),
  extensions: ["py", "pyi"],
  checks,
  links(files) {
    const { name, needs } = readPythonSettings(files);
    return { names: present(name), needs };
  },
  setup: (files) => managers.find(({ lockfile }) => files.has(lockfile))?.setup,
};
