import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import { currentRoute, link } from "./route.js";

// HTML in a document is shown as it was typed, and an image as a link, so nothing is fetched.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable("image");

const IN_WORKFLOW = /^\/?(?:\.peaks|\.work|\.gse|openspec)\//;

/** Where a link in the document at `from` leads, as a path from the board's root. */
function resolvePath(from: string, href: string): string {
  const checkout = /^(.*?)(?:\.peaks|\.work|\.gse|openspec)\//.exec(from)?.[1] ?? "";
  const folder = IN_WORKFLOW.test(href) ? checkout : from.replace(/[^/]*$/, "");
  const parts: string[] = [];
  for (const part of `${folder}${href}`.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

const slug = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, "");

/** No link may take the page away: one to the web opens a tab, and one to a document opens over it. */
function tame(anchor: HTMLAnchorElement, article: HTMLElement, from: string): void {
  const href = anchor.getAttribute("href") ?? "";
  const [file = "", heading = ""] = markdown.normalizeLinkText(href).split("#");
  if (/^(https?|mailto):/i.test(href)) {
    Object.assign(anchor, { target: "_blank", rel: "noopener noreferrer" });
  } else if (file === "") {
    anchor.onclick = (event) => {
      event.preventDefault();
      const headings = [...article.querySelectorAll("h1, h2, h3, h4, h5, h6")];
      headings.find(({ textContent }) => slug(textContent) === slug(heading))?.scrollIntoView();
    };
  } else if (/^[^:]*\.(md|log)$/i.test(file)) {
    anchor.href = link({ ...currentRoute(), doc: resolvePath(from, file) });
  } else {
    anchor.removeAttribute("href");
    anchor.title = file;
  }
}

/** Fills an element with the document at `path`. */
export function renderMarkdown(article: HTMLElement, path: string, text: string): void {
  article.innerHTML = DOMPurify.sanitize(markdown.render(text), { FORBID_ATTR: ["style"] });
  for (const anchor of article.querySelectorAll("a")) tame(anchor, article, path);
  // What scrolls has to be within the keyboard's reach.
  for (const box of article.querySelectorAll<HTMLElement>("table, pre")) box.tabIndex = 0;
}
