import { countFiles, type File } from "../files/file.js";
import { isComponent, isWebCode } from "../files/languages.js";
import { below, upFrom } from "../files/paths.js";
import { npmDependencies, packageJsonOf, type Survey, type Unit } from "../survey.js";
import type { Evidence } from "./evidence.js";
import { isUiFramework, otherRenderers } from "./frameworks.js";

function find(unit: Unit, matches: (file: File) => boolean): File | undefined {
  return unit.files.find((file) => file.role === "source" && matches(file));
}

/** React that draws only a terminal, a mail or a PDF is no user interface. */
function rendersElsewhere(unit: Unit): boolean {
  const names = npmDependencies(unit).map(({ name }) => name);
  const others = names.filter((name) => isUiFramework("npm", name) && !/^react(-dom)?$/.test(name));
  return (
    names.some((name) => otherRenderers.test(name)) &&
    others.length === 0 &&
    !find(unit, ({ name }) => name === "index.html")
  );
}

function frameworkUi(unit: Unit, byFolder: Map<string, Unit>): Evidence[] {
  if (rendersElsewhere(unit)) return [];
  const component = find(unit, ({ extension }) => isComponent(extension));
  const declared = unit.manifests.flatMap(({ path, ecosystem, dependencies }) =>
    dependencies
      .filter(({ name, scope }) => scope === "dependencies" && isUiFramework(ecosystem, name))
      .map(({ name }) => ({ name, path, unit, firm: name !== "jquery" })),
  );
  if (declared.length > 0 || !component) return declared;
  // A bundled app may list its framework for development only, or leave it to the workspace root.
  const inherited = upFrom(unit.folder)
    .flatMap((folder) => byFolder.get(folder) ?? [])
    .flatMap(npmDependencies)
    .find(({ name }) => isUiFramework("npm", name));
  const name = inherited?.name ?? `${component.extension} components`;
  return [{ name, path: component.path, unit, firm: inherited !== undefined }];
}

/** The UI frameworks that each part of the product uses. */
export function findFrameworkUis({ units }: Survey): Evidence[] {
  const byFolder = new Map(units.map((unit) => [unit.folder, unit]));
  return units.flatMap((unit) => frameworkUi(unit, byFolder));
}

const pageExtension =
  /^(?:html?|erb|haml|slim|ejs|pug|jade|hbs|handlebars|njk|twig|jsp|ftl|cshtml|razor|heex|templ|gohtml)$/;
const pagePlace =
  /(?:^|\/)(?:(?:templates?|views?|pages|static|public|web|webapp|www|wwwroot|g?ui|html|frontend|client|components)\/|index\.)/i;
const notAPage =
  /mail|templates\/(?:admin|rest_framework)\/|swagger|redoc|openapi|error|\b[45]\d\d\.|report|\.(?:ya?ml|conf|text)\./i;

function isServedPage({ path, name, extension }: File): boolean {
  const isPage = pageExtension.test(extension) || name.endsWith(".blade.php");
  return isPage && pagePlace.test(path) && !notAPage.test(path);
}

/** An `index.html` at the top of a package that is not there to show off a library. */
function staticSite(unit: Unit): File | undefined {
  const { isImportable, hasBin } = packageJsonOf(unit) ?? {};
  const foreign = unit.manifests.some(({ ecosystem }) => ecosystem !== "npm");
  if (isImportable || hasBin || foreign) return undefined;
  const top = /^(?:(?:public|src|app|static|www|web|site|client|frontend)\/)?index\.html$/;
  return find(
    unit,
    ({ name, path }) => name === "index.html" && top.test(below(unit.folder, path)),
  );
}

/** A UI without a framework: pages that a server renders or serves, or a static site. */
export function findPages({ units, code }: Survey, hasServer: boolean): Evidence[] {
  const webShare =
    countFiles(code.filter(({ extension }) => isWebCode(extension))) / countFiles(code);
  if (!hasServer && webShare < 0.5) return [];
  return units.flatMap((unit) => {
    const page = hasServer ? find(unit, isServedPage) : staticSite(unit);
    return page ? { name: "HTML pages", path: page.path, unit, firm: false } : [];
  });
}
