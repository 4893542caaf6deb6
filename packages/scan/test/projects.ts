import type { Files } from "@peaks/testkit";

/** `name@range` words as a dependency map. */
export function deps(words: string): Record<string, string> {
  return Object.fromEntries(
    words
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => {
        const at = word.indexOf("@", 1);
        return at < 0 ? [word, "^1.0.0"] : [word.slice(0, at), word.slice(at + 1)];
      }),
  );
}

export function manifest(runtime = "", dev = "", more: object = {}): string {
  return JSON.stringify({ dependencies: deps(runtime), devDependencies: deps(dev), ...more });
}

/** Enough files to be past greenfield. `#` in the path stands for each one's number. */
export function many(path: string, text = "", count = 24): Files {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [path.replace("#", String(index)), text]),
  );
}

const expressApp = 'const express = require("express");\nexpress().listen(3000);\n';

/** Layouts modelled on real projects. */
export const projects = {
  umi: {
    "package.json": manifest(
      "react@^18.2.0 antd@^5.13.2 @ant-design/pro-components@^2.6.48 express@^4.18.2 ahooks@3",
      "@umijs/max@^4.1.1",
    ),
    "config/config.ts": 'export default { theme: { "primary-color": "#1677ff" } };',
    "mock/user.ts": 'import type { Request } from "express";',
    "src/global.less": "@primary-color: #1890ff;",
    ...many("src/pages/Page#/index.tsx"),
  },
  next: {
    "package.json": manifest(
      "next@15.1.0 react@^19.0.0 @radix-ui/react-slot@^1.1.0",
      "tailwindcss@^4",
    ),
    "next.config.mjs": "",
    "app/api/orders/route.ts": "export function GET() {}",
    ...many("components/ui/date-picker#.tsx"),
  },
  vue2: {
    "package.json": manifest(
      "vue@2.6.10 element-ui@2.13.2 vuex@3.1.0 vue-router@3.0.2",
      "@vue/cli-service@4.4.4 express@4",
    ),
    "vue.config.js": "",
    ...many("src/views/View#.vue"),
  },
  catalog: {
    "package.json": manifest("", "turbo@2"),
    "pnpm-workspace.yaml":
      "packages:\n  - apps/*\n  - packages/*\ncatalog:\n  react: ^18.3.1\ncatalogs:\n  ui:\n    antd: 5.20\n",
    "apps/web/package.json": manifest("react@catalog: antd@catalog:ui @acme/ui@workspace:*"),
    "apps/web/vite.config.ts": "",
    "packages/ui/package.json": manifest("", "", {
      name: "@acme/ui",
      version: "2.1.0",
      main: "dist/index.js",
    }),
    "packages/ui/src/index.ts": "",
    "packages/ui/src/Button.tsx": "",
    ...many("apps/web/src/Page#.tsx"),
  },
  expressRoot: {
    "package.json": manifest("express@^4.18.0"),
    "server.js": expressApp,
    "client/package.json": manifest("react@^17.0.2 react-scripts@5.0.1"),
    ...many("client/src/Page#.js"),
  },
  goWithUi: {
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "cmd/shop/main.go": 'package main\nfunc main() { http.ListenAndServe(":8080", nil) }',
    "web/package.json": manifest("vue@^3.4.0", "vite@5"),
    ...many("internal/store/table#.go"),
  },
  djangoWithUi: {
    "backend/requirements/base.txt": "Django==4.2.7\n",
    "frontend/package.json": manifest("react@18"),
    ...many("backend/shop/view#.py"),
  },
  cliWithDocs: {
    "package.json": manifest("", "express@4 react@18", { workspaces: ["packages/*", "handbook"] }),
    "packages/cli/package.json": manifest("ink@5 react@18", "", { bin: "cli.js" }),
    "packages/cli/template/app/page.tsx": "",
    "handbook/package.json": manifest("@docusaurus/core@3 react@18 react-dom@18"),
    "handbook/src/pages/index.tsx": "",
    "examples/web/package.json": manifest("next@14 express@4"),
    ...many("packages/cli/src/command#.tsx"),
  },
  expressApi: { "package.json": manifest("express@5"), "app.js": expressApp, ...many("lib/r#.js") },
} satisfies Record<string, Files>;
