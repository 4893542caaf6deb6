import type { Check, Project } from "@peaks/checks";
import {
  commandOf,
  findProjects,
  findReferences,
  ownerOf,
  testsCovering,
  workingFiles,
} from "@peaks/checks";
import { classifier, isCodeFile, unignoredFiles } from "@peaks/git";
import {
  type Config,
  type Context,
  exists,
  findProgram,
  findWorkTree,
  layout,
  readConfig,
} from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import type { Examined, Symptom } from "./diagnose.js";

const builtIn = new Set("cd echo exit export set source test true false if for exec".split(" "));

/** The program that a command line starts with, where that can be told without a shell. */
function programOf(command: string): string | undefined {
  const words = command.trim().split(/\s+/);
  const word = words.find((each) => !/^\w+=\S*$/.test(each));
  const plain = word && /^[\w./-]+$/.test(word) && !/=["']/.test(command.split(word)[0] ?? "");
  return plain && !builtIn.has(word) && word !== "." ? word : undefined;
}

function missingPrograms(
  { root, env }: Context,
  { name, kind, folder, commands }: Check,
): Symptom[] {
  const isThere = (program: string): boolean =>
    program.includes("/")
      ? exists(root, program.startsWith("/") ? program : `${folder}/${program}`)
      : exists(root, `${folder}/node_modules/.bin/${program}`) ||
        findProgram(env, program) !== undefined;
  const key = folder === "." ? `checks.${kind}` : `projects.${folder}.${kind}`;
  return commands
    .flatMap((command) => programOf(command) ?? [])
    .filter((program) => !isThere(program))
    .map((program) => ({
      message: `The ${name} check needs ${program}, which is not found. Install it, or set ${key} in ${layout.config}.`,
    }));
}

/** A warning for each project with source that no test check covers. */
async function uncoveredSource(
  ctx: Context,
  config: Config,
  projects: readonly Project[],
): Promise<Symptom[]> {
  if (!projects.some(({ checks }) => checks.some(({ kind }) => kind === "test"))) {
    const message = `No test command was found, and features and bugfixes need one. Set checks.test in ${layout.config}.`;
    return [{ warning: true, message }];
  }
  if (projects.length < 2 || !findWorkTree(ctx.root)) return [];
  const references = await findReferences(ctx, projects);
  const bare = projects.filter(
    (project) => testsCovering(projects, references, project).length === 0,
  );
  const classOf = await classifier(config.fileClasses);
  return bare.flatMap((project) => {
    const source = unignoredFiles(ctx, project.folder).filter(
      (path) =>
        isCodeFile(path) && classOf(path) === "source" && ownerOf(projects, path) === project,
    );
    const advice = `Set "projects": {${JSON.stringify(project.folder)}: {"test": "<command>"}} in ${layout.config}.`;
    return source.length > 0
      ? { warning: true, message: `No test command covers ${nameSome(source, 3)}. ${advice}` }
      : [];
  });
}

/** Lists each project's checks, and looks for their programs. It runs none of them. */
export async function checkChecks(ctx: Context): Promise<Examined> {
  const config = readConfig(ctx.root);
  const projects = await findProjects(workingFiles(ctx), config);
  const checks = projects.flatMap((project) => project.checks);
  return {
    fine: checks.map((check) => `${check.name}: ${redact(commandOf(check))}`).join("\n"),
    isListing: true,
    symptoms: [
      ...projects.flatMap(({ damage }) => (damage ? { message: damage.message } : [])),
      ...checks.flatMap((check) => missingPrograms(ctx, check)),
      ...(await uncoveredSource(ctx, config, projects)),
    ],
  };
}
