import { findProjects, type Project, workingFiles } from "@peaks/checks";
import { manifestsIn } from "@peaks/git";
import { type Checks, PeaksError, readConfig } from "@peaks/runtime-fs";
import type { Survey } from "../survey.js";

/** The repository's projects as the gates see them, by folder. What stops the search is a warning. */
export async function checkedProjects(survey: Survey): Promise<Map<string, Project>> {
  const { ctx, files, broken } = survey;
  const config = readConfig(ctx.root);
  const manifests = manifestsIn(`${files.map(({ path }) => path).join("\0")}\0`);
  const view = { ...workingFiles(ctx), manifests: () => manifests };
  const find = (checks?: Checks): Promise<Project[]> =>
    findProjects(view, { ...config, checks }).catch((error: unknown) => {
      if (!(error instanceof PeaksError)) throw error;
      // A broken manifest has been named already.
      if (broken.length === 0) broken.push(error.message);
      return [];
    });
  // Stated checks turn detection off for the gates, but the other projects are still there.
  const all = [...(await find()), ...(config.checks ? await find(config.checks) : [])];
  return new Map(all.map((project) => [project.folder, project]));
}
