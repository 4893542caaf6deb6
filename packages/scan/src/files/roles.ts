import { nameOf, parentOf } from "./paths.js";

/**
 * What a file is to its project. Only `source` decides what kind of project it is. A `script` is
 * code that serves the developers, and `aside` covers mocks, fixtures, examples and docs sites.
 */
export type FileRole = "source" | "script" | "config" | "test" | "aside" | "skipped";

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const vendored = words(`node_modules bower_components jspm_packages vendor vendors vendored _vendor
  third_party third-party thirdparty 3rdparty site-packages venv __pycache__ pods dist _build
  storybook-static htmlcov staticfiles`);
const output = words("build out output target obj coverage deps _site");
const tests = words("test tests __tests__ spec specs e2e cypress testing");
const doubles = words(`fixtures fixture __fixtures__ testdata test-data __snapshots__ mocks
  __mocks__ _mock stories`);
const showcases = words(`example examples _examples sample samples demo demos playground
  playgrounds sandbox doc docs docsite doc-site documentation storybook bench benches benchmark benchmarks`);
const tooling = words("scripts script tools tooling hack ci contrib");
/** Below one of these, `build`, `docs` or `example` is a name in the project's own code. */
const codeFolders = words("src app pages internal pkg cmd components");
const packageFolders = words("packages apps crates libs");

const mockName = /^mock(?:[-_]?(?:server|api|backend|data)s?)?$|[-_]mocks?$|^(?:dev|fake)-server$/;
const testSuffix = /[-_.](?:tests?|e2e)$/;

function nameRole(name: string, parent: string, inCode: boolean): FileRole {
  if (name.startsWith(".") || vendored.has(name)) return "skipped";
  if (doubles.has(name) || mockName.test(name)) return "aside";
  if (tests.has(name) || testSuffix.test(name)) return "test";
  if (inCode) return "source";
  if (output.has(name) && !packageFolders.has(parent)) return "skipped";
  if (showcases.has(name) || /^(?:examples?|docs)[-_]|[-_](?:examples?|docs)$/.test(name))
    return "aside";
  return tooling.has(name) && parent === "" ? "script" : "source";
}

const weakestFirst: FileRole[] = ["source", "script", "test", "aside", "skipped"];

interface JudgedFolder {
  name: string;
  role: FileRole;
  inCode: boolean;
}

/** Gives the role that a folder's path lends to the files in it. */
export type FolderRoles = (folder: string) => FileRole;

/** Judges each folder's name once. */
export function folderRoles(): FolderRoles {
  const known = new Map<string, JudgedFolder>([["", { name: "", role: "source", inCode: false }]]);
  const judge = (folder: string): JudgedFolder => {
    const found = known.get(folder);
    if (found) return found;
    const parent = judge(parentOf(folder));
    const name = nameOf(folder).toLowerCase();
    const own = nameRole(name, parent.name, parent.inCode);
    const role = weakestFirst.indexOf(own) > weakestFirst.indexOf(parent.role) ? own : parent.role;
    const judged = { name, role, inCode: parent.inCode || codeFolders.has(name) };
    known.set(folder, judged);
    return judged;
  };
  return (folder) => judge(folder).role;
}

const fileNames: [FileRole, RegExp][] = [
  // The agents' instructions are skipped so that writing the standards changes no scan.
  ["skipped", /[.-](?:min|bundle|chunk)\.(?:js|css)$|^(?:CLAUDE|AGENTS)\.md$/],
  ["skipped", /^(?:jquery|bootstrap)(?:[.-][\w.-]*\d)\.js$|^jquery\.js$|^bootstrap\.css$/],
  [
    "aside",
    /\.(?:stories|story)\.|[-_.]mocks?[-_.]|[a-z]Mock(?:Server|Plugin)|^_?mock(?:[-_.A-Z]|s\.)|^(?:dev-?[sS]erver|setupProxy)\./,
  ],
  ["test", /[._](?:test|spec|cy)\.\w+$|^(?:test_|tests?\.|conftest\.)|Tests?\.(?:java|kt|cs|php)$/],
  ["config", /^\.|\.conf(?:ig)?\.(?:\w+\.)?[cm]?[jt]s$|^[gG](?:ulp|runt)file\.|^setup\.py$/],
  ["config", /\.gradle\.kts$|-env\.d\.ts$/],
];
const anyFileName = new RegExp(fileNames.map(([, pattern]) => pattern.source).join("|"));

/** The role of the file `name` in a folder whose role is `inherited`. */
export function fileRole(name: string, inherited: FileRole): FileRole {
  // Most names match no row, and one expression finds that out fastest.
  if (inherited === "skipped" || !anyFileName.test(name)) return inherited;
  const own = fileNames.find((row) => row[1].test(name))?.[0] ?? inherited;
  return own === "skipped" || inherited === "source" || inherited === "script" ? own : inherited;
}

/** A server is set up in a file with one of these names, or in one of these folders. */
export const entryName: RegExp =
  /^(?:server|serve|main|app|application|index|api|http|web|worker|routes?|router|manage|[aw]sgi|__init__)\.|(?:[sS]erver|[aA]ctions?|Controller)\./;
export const entryFolder: RegExp = /(?:^|\/)(?:_?actions|server|httpd?|cmd\/(?:api|web))$/;

/** Where a generator keeps the files that it copies. */
export const templateFolder: RegExp =
  /(?:^|\/)(?:templates?(?:-[^/]+)?|starters?|boilerplates?|blueprints|stubs)(?:\/|$)/;

/** Whether a manifest here describes a part of the product, and not what a generator copies. */
export function isProductFolder(folder: string): boolean {
  return folderRoles()(folder) === "source" && !templateFolder.test(folder);
}
