import type { File } from "../files/file.js";
import { countFiles } from "../files/file.js";
import { isComponent } from "../files/languages.js";
import { upFrom } from "../files/paths.js";
import type { Evidence, Survey, Unit } from "../survey.js";
import { codeOf, findSource, npmDependencies } from "../survey.js";
import { isUiFramework, otherRenderers } from "./frameworks.js";
import { isOnlyUsedAside } from "./imports.js";

function hasIndexPage(unit: Unit): boolean {
  return findSource(unit, ({ name }) => name === "index.html") !== undefined;
}

/** React that draws only a terminal, a mail or a PDF is no user interface. */
function rendersElsewhere(unit: Unit): boolean {
  const names = npmDependencies(unit).map(({ name }) => name);
  const others = names.filter((name) => isUiFramework("npm", name) && !/^react(-dom)?$/.test(name));
  return (
    names.some((name) => otherRenderers.test(name)) && others.length === 0 && !hasIndexPage(unit)
  );
}

/** JSX is also used for emails and images, so under a fifth of a package's code is no sign of a UI. */
function isStray(unit: Unit, component: File): boolean {
  if (!component.extension.endsWith("sx") || hasIndexPage(unit)) return false;
  const code = codeOf(unit);
  return countFiles(code.filter(({ extension }) => isComponent(extension))) < countFiles(code) / 5;
}

function frameworkUi(root: string, unit: Unit, byFolder: Map<string, Unit>): Evidence[] {
  if (rendersElsewhere(unit)) return [];
  const component = findSource(unit, ({ extension }) => isComponent(extension));
  const declared = unit.manifests.flatMap(({ path, ecosystem, dependencies }) =>
    dependencies
      .filter(({ name, scope }) => scope === "dependencies" && isUiFramework(ecosystem, name))
      .filter(
        ({ name }) => ecosystem === "npm" || !isOnlyUsedAside(root, { unit, ecosystem, name }),
      )
      .map(({ name }) => ({ name, path, unit, firm: name !== "jquery" })),
  );
  if (declared.length > 0 || !component || isStray(unit, component)) return declared;
  // A bundled app may list its framework for development only, or leave it to the workspace root.
  const inherited = upFrom(unit.folder)
    .flatMap((folder) => byFolder.get(folder) ?? [])
    .flatMap(npmDependencies)
    .find(({ name }) => isUiFramework("npm", name));
  const name = inherited?.name ?? `${component.extension} components`;
  return [{ name, path: component.path, unit, firm: inherited !== undefined }];
}

/** The UI frameworks that each part of the product uses. */
export function findFrameworkUis({ ctx, units }: Survey): Evidence[] {
  const byFolder = new Map(units.map((unit) => [unit.folder, unit]));
  return units.flatMap((unit) => frameworkUi(ctx.root, unit, byFolder));
}
