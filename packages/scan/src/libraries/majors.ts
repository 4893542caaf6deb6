import { uniqueBy } from "@peaks/text";

/** The lowest major that a range allows. A tag, a path, a URL or an upper bound has none. */
export function majorOf(range: string): number | null {
  const digits = /^(?:npm:@?[^@]+@)?[\s^~>=v[]*(\d+)(?![\w/])/.exec(range)?.[1];
  return digits === undefined ? null : Number(digits);
}

/** Whether a range names one major, so that nothing else need be read to know it. */
export function pinsMajor(range: string): boolean {
  return majorOf(range) !== null && !/^\s*>|\|\|/.test(range);
}

/** What code written from memory of another major gets wrong, by package and major. */
const facts: Record<string, Record<number, string>> = {
  antd: {
    3: "Forms use Form.create() and getFieldDecorator, not Form.useForm. Icons are <Icon type>. Modal takes `visible`.",
    4: "Form.create() is gone: use Form.useForm and Form.Item `name`. Icons come from @ant-design/icons. Dates are moment objects, and themes are Less variables. `open` replaces `visible` only from 4.23.",
    5: "Use `open`, not `visible`. Dates are dayjs objects, not moment. Themes are ConfigProvider tokens, not Less variables. PageHeader and Comment are gone.",
  },
  react: {
    16: "Mount with ReactDOM.render. There is no createRoot, useId or useTransition, and hooks need 16.8.",
    17: "Mount with ReactDOM.render. There is no createRoot, useId or useTransition.",
    18: "Mount with createRoot from react-dom/client. StrictMode runs effects twice in development. Passing a ref needs forwardRef.",
    19: "ReactDOM.render, findDOMNode and string refs are gone. propTypes, and defaultProps on functions, are ignored. `ref` is a plain prop.",
  },
  vue: {
    2: "Mount with new Vue(). A template has one root. v-model is `value` and `input`. New keys need Vue.set. The Composition API is built in only from 2.7.",
    3: "Mount with createApp. v-model is `modelValue` and `update:modelValue`. Filters, $on, $listeners and .sync are gone.",
  },
  "react-router": {
    5: "Use Switch, Redirect and useHistory. There is no Routes or useNavigate.",
    6: "Use Routes, `element`, Navigate and useNavigate. Switch, Redirect, useHistory and withRouter are gone.",
    7: "Import from react-router: react-router-dom only re-exports it. Switch, useHistory and withRouter are gone.",
  },
  tailwindcss: {
    3: "Configure it in tailwind.config with `content`, not `purge`, and load it with @tailwind directives. There is no @theme.",
    4: 'Load it with @import "tailwindcss" and configure it with @theme. A JS config is read only through @config.',
  },
  "@material-ui/core": {
    4: "Import from @material-ui/core, not @mui/material. Style with makeStyles: components take no `sx`.",
  },
  "@mui/material": {
    5: "Import from @mui/material, not @material-ui/core. Style with `sx` or styled: makeStyles is left in the deprecated @mui/styles.",
    6: "Grid2 takes `size` and `offset`, not `xs` or `md`. ListItem has no `button` prop: use ListItemButton.",
    7: "Grid is the former Grid2 and takes `size`, not `item` or `xs`. The old one is GridLegacy. Hidden is gone.",
  },
  next: {
    12: "There is no app/ router: use pages/ and next/router. Link needs an <a> child.",
    13: "Link renders its own <a>. Under app/, use next/navigation, and 'use client' for state and effects.",
    14: "`next export` is gone: set output: 'export'. Under app/, use next/navigation. params and cookies() are synchronous.",
    15: "Under app/, await params, searchParams, cookies() and headers(). fetch and GET handlers are not cached by default.",
    16: "Under app/, params, searchParams, cookies() and headers() must be awaited. Turbopack is the default bundler. `next lint` is gone.",
  },
};

const factsByPackage = new Map([
  ...Object.entries(facts),
  ["react-dom", facts.react],
  ["react-router-dom", facts["react-router"]],
]);

export function hasBreakingMajors(name: string): boolean {
  return factsByPackage.has(name);
}

/** The notes on this major of an npm package, if there are any. */
export function breakingChanges(name: string, major: number | null): string | undefined {
  return major === null ? undefined : factsByPackage.get(name)?.[major];
}

interface Flagged {
  name: string;
  major: number | null;
  breakingChanges?: string;
}

/** One line for each flagged major: the library, then what differs in it. */
export function breakingNotes(libraries: readonly Flagged[]): string[] {
  const flagged = libraries.filter((library) => library.breakingChanges);
  return uniqueBy(flagged, (library) => `${library.major} ${library.breakingChanges}`).map(
    (library) => `${library.name} ${library.major}: ${library.breakingChanges}`,
  );
}
