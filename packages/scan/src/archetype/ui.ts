import { countFiles, type File } from "../files/file.js";
import { below, isComponent, isWebCode, upFrom } from "../files/paths.js";
import { readSource } from "../files/source.js";
import type { Clue, Survey, Unit } from "../survey.js";
import { codeOf, findSource, npmDependencies, packageJsonOf } from "../survey.js";
import { isUiFramework, otherRenderers } from "./frameworks.js";
import { isOnlyUsedAside } from "./server.js";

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

function frameworkUi(root: string, unit: Unit, byFolder: Map<string, Unit>): Clue[] {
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
export function findFrameworkUis({ ctx, units }: Survey): Clue[] {
  const byFolder = new Map(units.map((unit) => [unit.folder, unit]));
  return units.flatMap((unit) => frameworkUi(ctx.root, unit, byFolder));
}

const pageExtension =
  /^(?:html?|erb|haml|slim|ejs|pug|jade|hbs|handlebars|njk|twig|jsp|ftl|cshtml|razor|heex|templ|gohtml)$/;
const pagePlace =
  /(?:^|\/)(?:(?:templates?|views?|pages|static|public|web|webapp|www|wwwroot|g?ui|html|frontend|client|components)\/|index\.)/i;
const notAPage =
  /mail|templates\/(?:admin|rest_framework)\/|swagger|redoc|openapi|error|\b[45]\d\d\.|report[^/]*$|\.(?:ya?ml|conf|text)\./i;

/** A file with one of these extensions may be a page or not, so its text has to show markup. */
const anyTemplate = /^(?:tmpl|tpl|j2|jinja2?|php)$/;
const markup = /<(?:html|body|div|form|h1)[\s>]/i;

function isServedPage(root: string, { path, name, extension }: File): boolean {
  const isPage = pageExtension.test(extension) || name.endsWith(".blade.php");
  if (!(isPage || anyTemplate.test(extension))) return false;
  if (!pagePlace.test(path) || notAPage.test(path)) return false;
  return isPage || markup.test(readSource(root, path) ?? "");
}

/** A screen of a mobile or desktop app, or of a mini program. */
function isNativeView({ folder, extension }: File): boolean {
  return extension === "xml"
    ? folder.endsWith("/res/layout")
    : /^(?:wxml|axml|xaml|storyboard)$/.test(extension);
}

/** An `index.html` at the top of a package that is not there to show off a library. */
function staticSite(unit: Unit): File | undefined {
  const { isImportable, hasBin } = packageJsonOf(unit) ?? {};
  const foreign = unit.manifests.some(({ ecosystem }) => ecosystem !== "npm");
  if (isImportable || hasBin || foreign) return undefined;
  const top = /^(?:(?:public|src|app|static|www|web|site|client|frontend)\/)?index\.html$/;
  return findSource(
    unit,
    ({ name, path }) => name === "index.html" && top.test(below(unit.folder, path)),
  );
}

/** A UI without a framework: pages that a server renders or serves, a static site, or native views. */
export function findPages({ ctx, units, code }: Survey, hasServer: boolean): Clue[] {
  const webShare =
    countFiles(code.filter(({ extension }) => isWebCode(extension))) / countFiles(code);
  const pageOf = (unit: Unit): File | undefined => {
    if (hasServer) return findSource(unit, (file) => isServedPage(ctx.root, file));
    return webShare < 0.5 ? undefined : staticSite(unit);
  };
  return units.flatMap((unit) => {
    const page = pageOf(unit);
    const view = page ?? findSource(unit, isNativeView);
    const name = page ? "HTML pages" : "native views";
    return view ? { name, path: view.path, unit, firm: false } : [];
  });
}
