import type { Dependency } from "../manifests/manifest.js";

export const areas = [
  "buildTools",
  "componentLibraries",
  "css",
  "state",
  "routing",
  "dataFetching",
] as const;
export type Area = (typeof areas)[number];

/** One thing to look for. Any of its packages, config files or source files shows that it is used. */
export interface Tool {
  name: string;
  packages: string[];
  /** Its config file, as seen from the package's folder. */
  config?: RegExp;
  /** A config file whose name is too common to show anything without the package. */
  commonConfig?: RegExp;
  /** Matches a stylesheet written for it, in a list with one name a line. */
  files?: RegExp;
  /** Build tools that it runs underneath, so that they make no second build. */
  wraps?: string[];
  /** Component libraries of one family are made to be used together. */
  family?: string;
  isCssInJs?: true;
}

function tool(name: string, packages = name, more: Partial<Tool> = {}): Tool {
  return { name, packages: packages.split(" "), ...more };
}

const configOf = (stem: string): RegExp => new RegExp(`^${stem}\\.config\\.[cm]?[jt]s$`);

export const tailwind: Tool = tool(
  "Tailwind",
  "tailwindcss @tailwindcss/vite @tailwindcss/postcss",
  {
    config: configOf("tailwind"),
  },
);

export const tools: Record<Area, Tool[]> = {
  buildTools: [
    tool("Umi", "umi @umijs/max", {
      config: /^\.umirc\.[jt]s$/,
      commonConfig: /^config\/config\.[jt]s$/,
      wraps: ["Webpack", "Vite"],
    }),
    tool("Next.js", "next", { config: configOf("next"), wraps: ["Webpack"] }),
    tool("Nuxt", "nuxt", { config: configOf("nuxt"), wraps: ["Webpack", "Vite"] }),
    tool("Astro", "astro", { config: configOf("astro"), wraps: ["Vite"] }),
    tool("Angular", "@angular/cli @angular/build @angular-devkit/build-angular", {
      config: /^angular\.json$/,
      wraps: ["Webpack", "Vite"],
    }),
    tool("craco", "@craco/craco", {
      config: configOf("craco"),
      wraps: ["Create React App", "Webpack"],
    }),
    tool("Create React App", "react-scripts", { wraps: ["Webpack"] }),
    tool("Vue CLI", "@vue/cli-service", { config: configOf("vue"), wraps: ["Webpack"] }),
    tool("Vite", "vite", { config: configOf("vite"), wraps: ["Rollup"] }),
    tool("Rsbuild", "@rsbuild/core", { config: configOf("rsbuild"), wraps: ["Rspack"] }),
    tool("Rspack", "@rspack/core @rspack/cli", { config: configOf("rspack") }),
    tool("Farm", "@farmfe/core @farmfe/cli", { config: configOf("farm") }),
    tool("Webpack", "webpack", { config: /^(?:(?:config|webpack)\/)?webpack\.[\w.-]*[jt]s$/ }),
    tool("Rollup", "rollup", { config: configOf("rollup") }),
    tool("Parcel", "parcel parcel-bundler"),
    tool("Gulp", "gulp", { config: /^gulpfile\.(?:\w+\.)?[cm]?[jt]s$/i }),
  ],
  componentLibraries: [
    tool("antd"),
    tool(
      "Ant Design Pro",
      ["components", "layout", "table", "form", "list", "card", "descriptions"]
        .map((part) => `@ant-design/pro-${part}`)
        .join(" "),
      { family: "antd" },
    ),
    tool("antd-mobile"),
    tool("ant-design-vue"),
    tool("MUI", "@mui/material @material-ui/core"),
    tool("Element UI", "element-ui"),
    tool("Element Plus", "element-plus"),
    tool("Arco Design", "@arco-design/web-react @arco-design/web-vue"),
    tool("TDesign", "tdesign-react tdesign-vue-next tdesign-vue tdesign-mobile-vue"),
    tool("Semi Design", "@douyinfe/semi-ui"),
    tool("NextUI", "@nextui-org/react @nextui-org/system @heroui/react @heroui/system"),
    tool("Chakra UI", "@chakra-ui/react"),
    tool("Vant", "vant"),
    tool("Naive UI", "naive-ui"),
    tool("React Bootstrap", "react-bootstrap"),
    tool("Reactstrap", "reactstrap"),
    tool("Mantine", "@mantine/core"),
    tool("Fluent UI", "@fluentui/react-components @fluentui/react"),
    tool("Vuetify", "vuetify"),
    tool("Quasar", "quasar"),
    tool("Nuxt UI", "@nuxt/ui"),
    tool("PrimeVue", "primevue"),
    tool("PrimeReact", "primereact"),
    tool("Angular Material", "@angular/material"),
    tool("NG-ZORRO", "ng-zorro-antd"),
  ],
  css: [
    tailwind,
    tool("Less", "less", { files: /\.less$/m }),
    tool("Sass", "sass sass-embedded node-sass", { files: /\.s[ac]ss$/m }),
    tool("Stylus", "stylus", { files: /\.styl$/m }),
    { name: "CSS Modules", packages: [], files: /\.module\.(?:css|less|s[ac]ss)$/m },
    tool("Emotion", "@emotion/react @emotion/styled @emotion/css @emotion/core", {
      isCssInJs: true,
    }),
    tool("styled-components", "styled-components", { isCssInJs: true }),
    tool("UnoCSS", "unocss"),
  ],
  state: [
    tool("zustand"),
    tool("jotai"),
    tool("Redux Toolkit", "@reduxjs/toolkit"),
    tool("Redux", "redux"),
    tool("valtio"),
    tool("MobX", "mobx"),
    tool("hox"),
    tool("dva"),
    tool("Recoil", "recoil"),
    tool("Vuex", "vuex"),
    tool("Pinia", "pinia @pinia/nuxt"),
    tool("NgRx", "@ngrx/store"),
  ],
  routing: [
    tool("React Router", "react-router-dom react-router"),
    tool("TanStack Router", "@tanstack/react-router"),
    tool("Umi", "umi @umijs/max", { commonConfig: /^config\/routes\.[jt]s$/ }),
    tool("Next.js file routes", "next"),
    tool("Nuxt file routes", "nuxt"),
    tool("SvelteKit file routes", "@sveltejs/kit"),
    tool("vue-router"),
    tool("Angular Router", "@angular/router"),
  ],
  dataFetching: [
    tool("TanStack Query", "@tanstack/react-query @tanstack/vue-query react-query"),
    tool("SWR", "swr"),
    tool("ahooks"),
    tool("umi-request"),
    tool("axios"),
    tool("Apollo Client", "@apollo/client"),
    tool("tRPC", "@trpc/client"),
  ],
};

export interface Match {
  tool: Tool;
  dependency?: Dependency;
  /** The path of its config file. */
  config?: string;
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
  const match = (tool: Tool): Match => ({ tool, dependency: dependencyOn(tool, dependencies) });
  // shadcn/ui is copied into a project, so it shows only in what its components are built on.
  const primitive = hasTailwind ? dependencies.find(({ name }) => radix.test(name)) : undefined;
  return [...tools.componentLibraries.map(match), { tool: shadcn, dependency: primitive }].filter(
    ({ dependency }) => dependency,
  );
}

/** The families of the component libraries with these names, each once. An in-house kit has none. */
export function familiesOf(names: readonly string[]): string[] {
  const known = [...tools.componentLibraries, shadcn].filter(({ name }) => names.includes(name));
  return [...new Set(known.map(({ family, name }) => family ?? name))];
}
