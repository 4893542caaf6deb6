import { posix } from "node:path";
import { present } from "@peaks/text";
import { above, type ProjectFiles } from "../files.js";
import type { Language } from "../language.js";

const extensions = ["java", "kt", "scala", "groovy"];

function wrapper(files: ProjectFiles, script: string, program: string): string {
  if (!files.has(script)) return program;
  return process.platform === "win32" ? script : `sh ${script}`;
}

/** Whether a folder between this one and the root passes a test, and so builds it as a module. */
function isModule(files: ProjectFiles, test: (prefix: string) => boolean): boolean {
  return !!above(files, (prefix) => !files.pathOf(prefix).startsWith("..") && test(prefix));
}

export const maven: Language = {
  name: "jvm",
  manifests: ["pom.xml"],
  extensions,
  checks({ files, folder }) {
    const module = `${posix.basename(folder)}</module>`;
    if (isModule(files, (prefix) => !!files.read(`${prefix}pom.xml`)?.includes(module))) return {};
    return { test: [`${wrapper(files, "mvnw", "mvn")} -B test`] };
  },
  links(files) {
    const pom = (files.read("pom.xml") ?? "").replace(
      /<(parent|dependencyManagement)>[\s\S]*?<\/\1>/g,
      "",
    );
    const [own, ...needs] = pom.match(/(?<=<artifactId>)[^<]+/g) ?? [];
    return { names: present(own), needs };
  },
};

const gradleSettings = ["settings.gradle", "settings.gradle.kts"];

export const gradle: Language = {
  name: "jvm",
  manifests: ["build.gradle", "build.gradle.kts", ...gradleSettings],
  extensions,
  checks({ files }) {
    const hasSettings = (prefix: string): boolean =>
      gradleSettings.some((name) => files.has(prefix + name));
    if (!hasSettings("") && isModule(files, hasSettings)) return {};
    return { test: [`${wrapper(files, "gradlew", "gradle")} test`] };
  },
  // A module is known by its folder: `project(":lib:core")` is `lib/core` beside the settings.
  links(files) {
    const top = files.ancestors.find((prefix) =>
      gradleSettings.some((name) => files.has(prefix + name)),
    );
    const script = ["build.gradle", "build.gradle.kts"].map(files.read).join("\n");
    const modules = script.match(/(?<=\bproject\((?:path ?[:=] ?)?["']:)[\w:.-]+/g) ?? [];
    const needs = modules.map((name) => files.pathOf((top ?? "") + name.replaceAll(":", "/")));
    return { names: [files.pathOf(".")], needs };
  },
};
