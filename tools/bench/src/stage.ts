import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, type Files, Project, Random } from "@peaks/testkit/drive";
import { restore, type Snapshot, takeSnapshot, written } from "./snapshot.js";

/** How many times the small project each size is. */
const scales = { small: 1, medium: 10, large: 100 } as const;
export type Size = keyof typeof scales;

/** A state that a project can be put in, again and again. */
export type Scene =
  | { commit(scale: number, random: Random): Files }
  | { after: Scene; play(project: Project, scale: number): unknown };

interface Staged {
  project: Project;
  snapshot: Snapshot;
}

/** A repository as a clone is: packed, and with files older than the index, so that git trusts it. */
function checkout(project: Project, files: Files): void {
  mkdirSync(project.root);
  project.write(files);
  const anHourAgo = new Date(Date.now() - 3_600_000);
  for (const path of Object.keys(files)) utimesSync(join(project.root, path), anHourAgo, anHourAgo);
  project.git("init", "--quiet", "--initial-branch=main", "--template=");
  project.git("-c", "core.bigFileThreshold=1", "add", "--all");
  project.git("-c", "maintenance.auto=false", "commit", "--quiet", "--message", "first");
}

/** Builds the scenes of one size when they are first asked for. */
export class Stage {
  readonly scale: number;
  private readonly folder: string;
  private readonly seed: string;
  private readonly staged = new Map<Scene, Staged>();

  constructor(folder: string, size: Size, seed: string) {
    this.scale = scales[size];
    this.folder = join(folder, size);
    this.seed = seed;
    mkdirSync(join(this.folder, "home"), { recursive: true });
  }

  /** The scene's project, put back as the scene left it unless it is wanted as it is. */
  async enter(scene: Scene, { asItIs = false } = {}): Promise<Project> {
    const staged = this.staged.get(scene);
    if (staged && !asItIs) restore(staged.project.root, staged.snapshot);
    const project = staged?.project ?? (await this.build(scene));
    if (!staged) this.staged.set(scene, { project, snapshot: takeSnapshot(project.root) });
    return project;
  }

  /** The files that have been written since the scene was entered. */
  written(scene: Scene): string[] {
    const staged = this.staged.get(scene);
    return staged ? written(staged.project.root, staged.snapshot) : [];
  }

  private async build(scene: Scene): Promise<Project> {
    if ("after" in scene) {
      const project = await this.enter(scene.after);
      await scene.play(project, this.scale);
      return project;
    }
    const env = { ...cleanEnv, HOME: join(this.folder, "home") };
    const project = new Project(join(this.folder, `project-${this.staged.size}`), env);
    checkout(project, scene.commit(this.scale, new Random(this.seed)));
    return project.window("bench");
  }
}
