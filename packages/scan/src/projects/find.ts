import { findProjects, type Project, workingFiles } from "@peaks/checks";
import { manifestsIn } from "@peaks/git";
import { caught, readConfig } from "@peaks/runtime-fs";
import { productManifests, type Survey } from "../survey.js";

/** The repository's projects as the gates see them, by folder. What stops the search is a warning. */
export async function checkedProjects(survey: Survey): Promise<Map<string, Project>> {
  const { ctx, files, warnings } = survey;
  const manifests = manifestsIn(`${files.map(({ path }) => path).join("\0")}\0`);
  const view = { ...workingFiles(ctx), manifests: () => manifests };
  try {
    const config = readConfig(ctx.root);
    // Stated checks turn detection off for the gates, but the other projects are still there.
    const detected = await findProjects(view, { ...config, checks: undefined });
    const stated = config.checks ? await findProjects(view, config) : [];
    return new Map([...detected, ...stated].map((project) => [project.folder, project]));
  } catch (error) {
    const { message, data } = caught(error);
    const isNamed = productManifests(survey).some(
      ({ path, isBroken }) => isBroken && "path" in data && data.path === path,
    );
    if (!isNamed) warnings.push(message);
    return new Map();
  }
}
