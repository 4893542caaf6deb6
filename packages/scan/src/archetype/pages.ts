import type { File } from "../files/file.js";
import { countFiles } from "../files/file.js";
import { isWebCode } from "../files/languages.js";
import { below } from "../files/paths.js";
import { readSource } from "../files/source.js";
import type { Evidence, Survey, Unit } from "../survey.js";
import { findSource, packageJsonOf } from "../survey.js";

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
export function findPages({ ctx, units, code }: Survey, hasServer: boolean): Evidence[] {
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
