import { type Files, folder, type Project, repository } from "@peaks/testkit";
import { expect, test } from "vitest";
import { scanArchetype } from "../src/archetype/scan.js";
import { scanProject } from "../src/documents.js";
import { manifest, many, projects } from "./projects.js";

const scan = (files: Files) => scanArchetype(repository(files)).data;

function daysAgo(project: Project, days: number): Project {
  const date = new Date(Date.now() - days * 86_400_000 - 60_000).toISOString();
  return project.withEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
}

const pom = (artifact: string) =>
  `<project><dependencies><dependency><groupId>org.springframework.boot</groupId><artifactId>${artifact}</artifactId></dependency></dependencies></project>`;
const java = many("src/main/java/com/example/demo/Thing#.java");
const { "app/api/orders/route.ts": _, ...staticNext } = projects.next;
const react = (more = "") => ({ "package.json": manifest(`react ${more}`), ...many("src/V#.tsx") });
const goModule = {
  "go.mod": "module x\nrequire github.com/gin-gonic/gin v1.9.0",
  ...many("c#.go"),
};
const importsGin = 'import "github.com/gin-gonic/gin"';

const importsExpress = 'import express from "express";';
const mockServers: Record<string, Files> = {
  "its shared Vite config": {
    "internal/vite-config/package.json": manifest("nitropack"),
    "internal/vite-config/src/plugins/api.ts": 'import { createDevServer } from "nitropack";',
  },
  "a plugin of an app": {
    "apps/admin/package.json": manifest("react express"),
    "apps/admin/plugins/api.ts": `${importsExpress}\nexport default { configureServer() {} };`,
  },
  "a file named for it": {
    "packages/shared/package.json": manifest("express"),
    "packages/shared/src/start-mock.ts": importsExpress,
  },
  "a bundler's wrapper that only developers need": {
    "package.json": manifest("", "@acme/kit"),
    "packages/kit/package.json": manifest("vite express", "", { name: "@acme/kit" }),
    "packages/kit/src/server.ts": importsExpress,
  },
};

const cases: [string, Files, string][] = [
  ["Umi with an Express mock folder", projects.umi, "legacy-frontend"],
  ["Next.js with API routes and no src/", projects.next, "legacy-fullstack"],
  ["Next.js without them", staticNext, "legacy-frontend"],
  [
    "Next.js with server actions",
    { ...staticNext, "app/actions.ts": '"use server";' },
    "legacy-fullstack",
  ],
  ["Vue 2 with Express for development", projects.vue2, "legacy-frontend"],
  ["a pnpm catalog monorepo", projects.catalog, "frontend-monorepo"],
  ["an Express root with React in a subfolder", projects.expressRoot, "legacy-fullstack"],
  ["a net/http server with a UI folder", projects.goWithUi, "legacy-fullstack"],
  ["Django with a UI folder", projects.djangoWithUi, "legacy-fullstack"],
  ["a CLI monorepo with a docs site and examples", projects.cliWithDocs, "library"],
  ["an Express API", projects.expressApi, "backend"],
  [
    "an API with mail templates",
    { ...projects.expressApi, "views/emails/hello.ejs": "" },
    "backend",
  ],
  [
    "an API that renders pages",
    { ...projects.expressApi, "views/home.ejs": "" },
    "legacy-fullstack",
  ],
  [
    "Rails",
    {
      Gemfile: 'gem "rails", "~> 7.1"',
      "app/views/a/show.html.erb": "",
      ...many("app/models/m#.rb"),
    },
    "legacy-fullstack",
  ],
  [
    "Spring Boot under com/example",
    { "pom.xml": pom("spring-boot-starter-web"), ...java },
    "backend",
  ],
  ["Spring without the web", { "pom.xml": pom("spring-boot-starter-batch"), ...java }, "library"],
  [
    "ASP.NET",
    { "Api/Api.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web">', ...many("Api/C#.cs") },
    "backend",
  ],
  ["axum", { "Cargo.toml": '[dependencies]\naxum = "0.7"', ...many("src/m#.rs") }, "backend"],
  [
    "a crate tested against axum",
    { "Cargo.toml": '[dev-dependencies]\naxum = "0.7"', ...many("src/m#.rs") },
    "library",
  ],
  [
    "SvelteKit, all of it dev dependencies",
    {
      "package.json": manifest("", "svelte@5 @sveltejs/kit@2"),
      ...many("src/routes/p#/+page.svelte"),
    },
    "legacy-frontend",
  ],
  ["a static site", { "index.html": "", "css/site.css": "" }, "legacy-frontend"],
  [
    "Express middleware",
    {
      "package.json": JSON.stringify({ peerDependencies: { express: "4" } }),
      ...many("lib/m#.js"),
    },
    "library",
  ],
  [
    "a Go tool that only profiles over HTTP",
    {
      "go.mod": "module x",
      "main.go": 'http.ListenAndServe("localhost:6060", nil)',
      ...many("pkg/f#.go"),
    },
    "library",
  ],
  [
    "a CLI with a small viewer",
    {
      "package.json": manifest("", "", { bin: "x.js" }),
      "viewer/package.json": manifest("preact@10"),
      "viewer/app.tsx": "",
      ...many("src/c#.ts"),
    },
    "library",
  ],
  [
    "a CLI with a website",
    {
      "package.json": manifest("", "", { bin: "x.js" }),
      "website/package.json": manifest("next@15"),
      ...many("website/app/P#.tsx"),
      ...many("src/c#.ts"),
    },
    "library",
  ],
  [
    "an app that also builds its docs",
    { "web/package.json": manifest("vue@3", "vitepress"), ...many("web/src/V#.vue") },
    "legacy-frontend",
  ],
  [
    "a Django API with a restyled admin",
    { "requirements.txt": "django", "templates/admin/base_site.html": "", ...many("shop/v#.py") },
    "backend",
  ],
  ["a Go client tested against a router", { ...goModule, "c_test.go": importsGin }, "library"],
  [
    "a Go library with a Gin example",
    { ...goModule, "examples/web/main.go": importsGin },
    "library",
  ],
  [
    "a Go server whose router is far down",
    {
      ...goModule,
      ...many("a/f#.go", "", 90),
      "z/rest.go": importsGin,
      "z/rest_test.go": importsGin,
    },
    "backend",
  ],
  [
    "a Go server that renders pages",
    { ...goModule, "templates/home.tmpl": "<div>{{.Name}}</div>" },
    "legacy-fullstack",
  ],
  [
    "a Go server that renders settings",
    { ...goModule, "templates/nginx.tmpl": "listen 80;" },
    "backend",
  ],
  [
    "a Go server with no main.go",
    { ...goModule, "go.mod": "module x", "cmd/api/run.go": "http.ListenAndServe(addr, mux)" },
    "backend",
  ],
  ["a plain PHP site", { "index.php": "<html><?php echo 1 ?>" }, "legacy-fullstack"],
  [
    "React with a Flask mock",
    { ...react(), "requirements.txt": "Flask", "mock/server.py": "from flask import Flask" },
    "legacy-frontend",
  ],
  [
    "React served by Express in its tests",
    { ...react("express"), "e2e/serve.js": 'require("express")' },
    "legacy-frontend",
  ],
  [
    "a tRPC client",
    { ...react("@trpc/server"), "src/api.ts": 'import type { A } from "@trpc/server";' },
    "legacy-frontend",
  ],
  [
    "React with Vercel functions",
    { ...react(), "vercel.json": "{}", "api/a.ts": "" },
    "legacy-fullstack",
  ],
  ["React with API clients", { ...react(), "api/a.ts": "" }, "legacy-frontend"],
  [
    "React with a worker",
    { ...react(), "worker/index.ts": "export default {\n  async fetch(request) {} };" },
    "legacy-fullstack",
  ],
  ["Next.js with a feed", { ...staticNext, "app/feed.xml/route.ts": "" }, "legacy-frontend"],
  [
    "Next.js with a folder of actions",
    { ...staticNext, "lib/actions/user.ts": '"use server";' },
    "legacy-fullstack",
  ],
  [
    "a model with a Gradio demo",
    { "requirements.txt": "gradio", "demo/app.py": "import gradio", ...many("model/m#.py") },
    "library",
  ],
  ["an API with one JSX file", { ...projects.expressApi, "src/card.tsx": "" }, "backend"],
  [
    "a crate with a home page",
    { "Cargo.toml": "", ...many("src/m#.rs"), "website/package.json": manifest("next react") },
    "library",
  ],
  [
    "a mini program",
    { ...many("pages/p#/index.js"), "pages/p0/index.wxml": "" },
    "legacy-frontend",
  ],
  [
    "a library with React for one page of its own",
    { "package.json": manifest("", "react"), "site/Home.tsx": "", ...many("src/m#.ts") },
    "library",
  ],
  [
    "Django with an app named reports",
    { "requirements.txt": "django", "reports/templates/list.html": "", ...many("reports/v#.py") },
    "legacy-fullstack",
  ],
  [
    "a Go server with a website",
    { ...goModule, "website/package.json": manifest("next") },
    "legacy-fullstack",
  ],
  ...Object.entries(mockServers).map(([name, files]): [string, Files, string] => [
    `a front-end monorepo with a mock server in ${name}`,
    { ...projects.catalog, ...files },
    "frontend-monorepo",
  ]),
  [
    "a monorepo whose server also renders with Vite",
    {
      ...projects.catalog,
      "apps/ssr/package.json": manifest("express vite"),
      "apps/ssr/server.js": `import "vite";\n${importsExpress}`,
    },
    "legacy-fullstack",
  ],
  [
    "a monorepo whose server is bundled from its dev dependencies",
    {
      ...projects.catalog,
      "apps/api/package.json": manifest("", "express", { private: true }),
      "apps/api/src/app.ts": importsExpress,
    },
    "legacy-fullstack",
  ],
  [
    "a small library with releases",
    { "package.json": '{"version":"2.1.3"}', "index.js": "" },
    "library",
  ],
  [
    "a small library with an old changelog",
    { "go.mod": "module x", "x.go": "", "CHANGELOG.md": "## 0.1.0 (2016-03-01)" },
    "library",
  ],
  [
    "a small library with an old licence",
    { "go.mod": "module x", "x.go": "", LICENSE: "Copyright (c) 2015 The authors" },
    "library",
  ],
  [
    "a new package under the GPL",
    {
      "package.json": '{"version":"1.0.0"}',
      "index.js": "",
      LICENSE: " Version 3, 29 June 2007\n Copyright (C) 2007 Free Software Foundation, Inc.",
    },
    "greenfield",
  ],
  ["loose Python scripts", { "clean.py": "", "scripts/plot.py": "" }, "library"],
  ["a Flask script", { "app.py": "from flask import Flask" }, "backend"],
  ["an empty repository", {}, "greenfield"],
  ["a fresh scaffold", { "package.json": manifest("react@19"), "src/App.tsx": "" }, "greenfield"],
  ["notes only", { "notes.md": "" }, "unknown"],
];

test.each(cases)("%s", (_name, files, archetype) => {
  const found = scan(files);
  expect(found.archetype).toBe(archetype);
  expect(found.confidence === "low").toBe(archetype === "unknown");
  if (archetype !== "greenfield") expect(found.frontendOnly).toBe(archetype.includes("frontend"));
});

test("greenfield ends at 20 source files or 30 days, and ages come from git", () => {
  const files = { "package.json": manifest(), "package-lock.json": "{}", ...many("m#.js", "", 19) };
  const aged = (days: number) => {
    const project = folder(files);
    project.git("init", "--quiet");
    daysAgo(project, days).commit();
    project.commit();
    return scanArchetype(project).data;
  };
  expect(aged(29)).toMatchObject({ archetype: "greenfield", detected: { lockfileAgeDays: 29 } });
  expect(aged(31)).toMatchObject({ archetype: "library", detected: { lockfileAgeDays: 31 } });
  expect(scan({ ...files, "one-more.js": "" }).archetype).toBe("library");
});

test("an API contract makes only a greenfield UI more than a front end", () => {
  const fresh = { "package.json": manifest("react@18") };
  expect(scan(fresh).frontendOnly).toBe(true);
  expect(scan({ ...fresh, "docs/openapi.yaml": "" })).toMatchObject({
    frontendOnly: false,
    detected: { swaggerPaths: ["docs/openapi.yaml"] },
  });
  expect(scan({ ...projects.vue2, "api/user.proto": "" }).frontendOnly).toBe(true);
});

test("the config overrides the scan", () => {
  const stated = (config: object) =>
    scan({ ...projects.umi, ".peaks/config.json": JSON.stringify(config) });
  const reason = { frontendOnly: false, frontendOnlyReason: "user-stated" };
  expect(stated({ archetype: "backend" })).toMatchObject({ archetype: "backend", ...reason });
  expect(stated({ frontendOnly: false })).toMatchObject({
    archetype: "legacy-frontend",
    ...reason,
  });
});

test.each([repository, folder])(
  "ignored, vendored, built and deleted files do not count %#",
  (make) => {
    const project = make({
      ".gitignore": "generated/\n*.gen.js\n",
      "src/.gitignore": "!kept.gen.js\n",
      ...Object.fromEntries(
        `generated/a.js a.gen.js vendor/a.go dist/a.js build/a.js node_modules/a/a.js a.min.js
       src/gone.js src/kept.gen.js src/build/plan.js src/订单.js`
          .split(/\s+/)
          .map((path) => [path, ""]),
      ),
    });
    project
      .write({ "src/new.js": "", "[id]/a/b.js": "", "[id]/b.gen.js": "" })
      .remove("src/gone.js");
    expect(scanArchetype(project).data.detected.srcFileCount).toBe(5);
  },
);

test("a broken manifest is a warning, and lowers the confidence", () => {
  const { data, warnings } = scanArchetype(repository({ "package.json": "{,", ...many("m#.js") }));
  expect(data).toMatchObject({ archetype: "library", confidence: "low" });
  expect(warnings?.[0]).toContain("package.json is damaged");
});

test("a scan needs no git program", () => {
  const project = repository(projects.expressApi).withEnv({ PATH: "" });
  expect(scanArchetype(project).data.archetype).toBe("backend");
});

test("the archetype and the project scan agree, and neither counts deleted files", async () => {
  const project = repository({
    ...projects.goWithUi,
    ...many("cmd/shop/flag#.go"),
    ...many("web/src/View#.vue", "", 5100),
    ...many("web/src/view#.test.js"),
  });
  project.remove("web/src/View7.vue");
  project.remove("cmd/shop/flag0.go");
  const quick = scanArchetype(project).data;
  expect(quick).toMatchObject({ archetype: "legacy-fullstack", detected: { srcFileCount: 5147 } });
  expect((await scanProject(project)).data).toMatchObject(quick);
});

test("a package that holds only built code is not confidently new", () => {
  const files = { "package.json": '{"main":"dist/index.js"}' };
  expect(scan(files).confidence).toBe("high");
  expect(scan({ ...files, "dist/index.js": "" }).confidence).toBe("low");
});
