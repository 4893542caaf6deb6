import { countFiles, type File } from "../files/file.js";
import { isComponent, isWebCode, languageOf } from "../files/languages.js";
import { below, upFrom } from "../files/paths.js";
import { readSource } from "../files/source.js";
import { npmDependencies, packageJsonOf, type Survey, sourceOf, type Unit } from "../survey.js";
import type { Evidence } from "./evidence.js";
import { isUiFramework, otherRenderers } from "./frameworks.js";
import { isOnlyUsedAside } from "./imports.js";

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

/** JSX also draws mails and images, so with no framework in sight it must be much of the code. */
function isMostlyComponents(unit: Unit): boolean {
  const code = sourceOf(unit).filter(({ extension }) => languageOf.has(extension));
  return countFiles(code.filter(({ extension }) => isComponent(extension))) * 5 >= countFiles(code);
}

function frameworkUi(root: string, unit: Unit, byFolder: Map<string, Unit>): Evidence[] {
  if (rendersElsewhere(unit)) return [];
  const component = find(unit, ({ extension }) => isComponent(extension));
  const declared = unit.manifests.flatMap(({ path, ecosystem, dependencies }) =>
    dependencies
      .filter(({ name, scope }) => scope === "dependencies" && isUiFramework(ecosystem, name))
      .filter(
        ({ name }) => ecosystem === "npm" || !isOnlyUsedAside(root, { unit, ecosystem, name }),
      )
      .map(({ name }) => ({ name, path, unit, firm: name !== "jquery" })),
  );
  if (declared.length > 0 || !component) return declared;
  // A bundled app may list its framework for development only, or leave it to the workspace root.
  const inherited = upFrom(unit.folder)
    .flatMap((folder) => byFolder.get(folder) ?? [])
    .flatMap(npmDependencies)
    .find(({ name }) => isUiFramework("npm", name));
  if (!inherited && component.extension.endsWith("sx") && !isMostlyComponents(unit)) return [];
  const name = inherited?.name ?? `${component.extension} components`;
  return [{ name, path: component.path, unit, firm: inherited !== undefined }];
}

/** The UI frameworks that each part of the product uses. */
export function findFrameworkUis({ ctx, units }: Survey): Evidence[] {
  const byFolder = new Map(units.map((unit) => [unit.folder, unit]));
  return units.flatMap((unit) => frameworkUi(ctx.root, unit, byFolder));
}

const pageExtension =
  /^(?:html?|erb|haml|slim|ejs|pug|jade|hbs|handlebars|njk|twig|jsp|ftl|cshtml|razor|heex|templ|gohtml)$/;
const pagePlace =
  /(?:^|\/)(?:(?:templates?|views?|pages|static|public|web|webapp|www|wwwroot|g?ui|html|frontend|client|components)\/|index\.)/i;
const notAPage =
  /mail|templates\/(?:admin|rest_framework)\/|swagger|redoc|openapi|error|\b[45]\d\d\.|report|\.(?:ya?ml|conf|text)\./i;

/** These hold pages in one project, and settings or logic in the next. */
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
  return find(
    unit,
    ({ name, path }) => name === "index.html" && top.test(below(unit.folder, path)),
  );
}

/** A UI without a framework: pages that a server renders or serves, a static site, or native views. */
export function findPages({ ctx, units, code }: Survey, hasServer: boolean): Evidence[] {
  const webShare =
    countFiles(code.filter(({ extension }) => isWebCode(extension))) / countFiles(code);
  const pageOf = (unit: Unit): File | undefined => {
    if (hasServer) return find(unit, (file) => isServedPage(ctx.root, file));
    return webShare < 0.5 ? undefined : staticSite(unit);
  };
  return units.flatMap((unit) => {
    const page = pageOf(unit);
    const view = page ?? find(unit, isNativeView);
    const name = page ? "HTML pages" : "native views";
    return view ? { name, path: view.path, unit, firm: false } : [];
  });
}
