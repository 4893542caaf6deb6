import type { Checks } from "@peaks/runtime-fs";
import type { ProjectFiles } from "./files.js";

const settings = [
  "pyproject.toml",
  "setup.cfg",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
];

function python(files: ProjectFiles): string {
  const windows = process.platform === "win32";
  const local = [".venv", "venv"]
    .map((folder) => (windows ? `${folder}\\Scripts\\python.exe` : `${folder}/bin/python`))
    .find(files.has);
  return local ?? (files.has("poetry.lock") ? "poetry run python" : windows ? "python" : "python3");
}

/** pytest, under the project's own interpreter if it has one. */
export function pythonChecks(files: ProjectFiles): Checks {
  const declared = settings.map((name) => files.read(name) ?? "").join("\n");
  const configured = declared.includes("pytest") || ["pytest.ini", "conftest.py"].some(files.has);
  if (!configured && files.has("manage.py")) return { test: `${python(files)} manage.py test` };
  const hasTests = (folder: string): boolean =>
    files.list(folder).some((name) => /^test_.*\.py$|_test\.py$|^conftest\.py$/.test(name));
  if (!configured && ![".", "tests", "test", "tests/unit", "tests/integration"].some(hasTests))
    return {};
  const test = `${python(files)} -m pytest`;
  const covers = declared.includes("pytest-cov");
  return { test, coverage: covers ? `${test} --cov --cov-report=lcov` : undefined };
}
