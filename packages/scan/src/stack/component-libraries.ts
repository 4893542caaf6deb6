import type { Dependency } from "../manifests/manifest.js";
import type { Tool } from "./tools.js";
import { tailwind, tools } from "./tools.js";

export interface Match {
  tool: Tool;
  dependency?: Dependency;
}

/** The dependency that shows a tool: its first package that is declared. */
export function dependencyOn(
  tool: Tool,
  dependencies: readonly Dependency[],
): Dependency | undefined {
  return tool.packages.flatMap((name) => dependencies.filter((it) => it.name === name))[0];
}

const shadcn: Tool = { name: "shadcn/ui", packages: [] };
const radix = /^(?:@radix-ui\/react-(?!icons$).+|radix-ui|radix-vue|reka-ui)$/;

/** The component libraries among one package's dependencies. Tailwind may come from elsewhere. */
export function componentLibraries(
  dependencies: readonly Dependency[],
  hasTailwind: boolean = dependencyOn(tailwind, dependencies) !== undefined,
): Match[] {
  // shadcn/ui is copied into a project, so it shows only in what its components are built on.
  const primitive = hasTailwind ? dependencies.find(({ name }) => radix.test(name)) : undefined;
  return [
    ...tools.componentLibraries.map((tool) => ({
      tool,
      dependency: dependencyOn(tool, dependencies),
    })),
    { tool: shadcn, dependency: primitive },
  ].filter(({ dependency }) => dependency);
}

/** The names of the matches' families, each once. */
export function familiesOf(matches: readonly Match[]): string[] {
  return [...new Set(matches.map(({ tool }) => tool.family ?? tool.name))];
}
