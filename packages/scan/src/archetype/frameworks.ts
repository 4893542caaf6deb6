import type { Ecosystem } from "../manifests/manifest.js";

/** Package names by ecosystem, in lower case. A `*` at the end stands for any ending. */
type Packages = Partial<Record<Ecosystem, string>>;
type Matcher = (ecosystem: Ecosystem, name: string) => boolean;

const servers: Packages = {
  npm: `express koa fastify @nestjs/core @hapi/hapi hapi hono elysia egg @midwayjs/core restify
    @adonisjs/core sails @feathersjs/feathers @loopback/core polka h3 nitropack @strapi/strapi
    @apollo/server apollo-server* graphql-yoga @trpc/server @remix-run/node @react-router/node
    @keystone-6/core payload socket.io firebase-functions serverless-http @vercel/node`,
  go: `github.com/gin-gonic/gin github.com/labstack/echo* github.com/gofiber/fiber*
    github.com/go-chi/chi* github.com/gorilla/mux github.com/julienschmidt/httprouter
    github.com/beego/beego* github.com/astaxie/beego github.com/kataras/iris* github.com/gogf/gf*
    github.com/zeromicro/go-zero github.com/go-kratos/kratos* github.com/cloudwego/hertz
    github.com/emicklei/go-restful* github.com/99designs/gqlgen`,
  cargo: "axum actix-web rocket warp poem tide salvo loco-rs",
  pypi: `django flask fastapi starlette sanic tornado pyramid bottle falcon litestar quart cherrypy
    streamlit gradio`,
  maven: `org.springframework.boot:spring-boot-starter-web* org.springframework:spring-webmvc
    io.quarkus:quarkus-rest* io.micronaut:micronaut-http-server* io.ktor:ktor-server*
    io.dropwizard:dropwizard-core io.javalin:javalin io.vertx:vertx-web
    javax.servlet:javax.servlet-api jakarta.servlet:jakarta.servlet-api`,
  rubygems: "rails sinatra hanami grape roda",
  composer: `laravel/framework laravel/lumen-framework symfony/framework-bundle slim/slim
    cakephp/cakephp yiisoft/yii2 codeigniter4/framework topthink/framework drupal/core*`,
  nuget: "microsoft.net.sdk.web microsoft.aspnetcore.app",
  hex: "phoenix plug_cowboy bandit",
  pub: "shelf dart_frog serverpod",
};

const interfaces: Packages = {
  npm: `react react-dom react-native preact vue @angular/core angular svelte solid-js lit next nuxt
    umi @umijs/max gatsby astro ember-source @builder.io/qwik @tarojs/taro alpinejs backbone jquery
    @hotwired/stimulus`,
  go: "fyne.io/fyne*",
  cargo: "yew leptos dioxus eframe iced",
  pypi: "streamlit gradio pyqt5 pyqt6 pyside6 kivy",
  maven: "androidx.appcompat:appcompat androidx.compose.ui:ui org.openjfx:javafx-controls",
  nuget: "microsoft.net.sdk.blazorwebassembly avalonia",
  hex: "phoenix_live_view",
  pub: "flutter",
};

/** What else shapes the code that one writes: test runners, databases, command lines, runtimes. */
const notable: Packages = {
  npm: `typescript vitest jest mocha ava tape @playwright/test cypress electron prisma drizzle-orm
    typeorm sequelize mongoose knex graphql zod commander yargs`,
  go: `github.com/spf13/cobra github.com/urfave/cli* github.com/stretchr/testify gorm.io/gorm
    github.com/jackc/pgx* google.golang.org/grpc`,
  cargo: "tokio clap serde diesel sqlx tonic tauri pyo3 wasm-bindgen",
  pypi: `pytest sqlalchemy pydantic celery djangorestframework click typer numpy pandas torch
    tensorflow jax`,
  maven: "org.junit.jupiter:junit-jupiter junit:junit org.hibernate*",
  rubygems: "rspec rspec-rails minitest sidekiq",
  composer: "phpunit/phpunit doctrine/orm",
};

function matcher(packages: Packages): Matcher {
  const rows = Object.entries(packages).flatMap(([ecosystem, names]) =>
    names.split(/\s+/).map((name) => `${ecosystem} ${name}`),
  );
  const exact = new Set(rows);
  const prefixes = rows.filter((row) => row.endsWith("*")).map((row) => row.slice(0, -1));
  return (ecosystem, name) => {
    const key = `${ecosystem} ${name.toLowerCase()}`;
    return exact.has(key) || prefixes.some((prefix) => key.startsWith(prefix));
  };
}

export const isServerFramework: Matcher = matcher(servers);
export const isUiFramework: Matcher = matcher(interfaces);
export const isNotable: Matcher = matcher(notable);

/** Server packages that clients list too, for their types or by mistake. Only an import shows a server. */
export const alsoInClients: ReadonlySet<string> = new Set(["@trpc/server", "socket.io", "h3"]);

/** Packages that use React to draw a terminal, a mail or a PDF. */
export const otherRenderers = /^(?:ink|react-email|@react-email\/.+|@react-pdf\/renderer)$/;

/** Server code that shows in a file's path, as seen from its package. */
interface ServerPath {
  name: string;
  /** A dependency that the package must have. */
  needs?: string;
  /** A file that the package must have. */
  beside?: string;
  path: RegExp;
}

export const serverPaths: ServerPath[] = [
  {
    name: "Next.js API routes",
    needs: "next",
    // A route that makes a feed, a sitemap or a preview image is no API.
    path: /^(?:src\/)?(?:pages\/api\/.+|app\/(?:.+\/)?(?<!(?:\.xml|\.txt|\/rss|\/og)\/)route)\.[jt]sx?$/,
  },
  { name: "Vercel functions", beside: "vercel.json", path: /^api\/.+\.(?:[cm]?[jt]s|py|go)$/ },
  { name: "Nuxt server routes", needs: "nuxt", path: /^(?:src\/)?server\/(?:api|routes)\// },
  { name: "SvelteKit endpoints", needs: "@sveltejs/kit", path: /\/\+(?:\w+\.)?server\.[jt]s$/ },
  { name: "Astro endpoints", needs: "astro", path: /^src\/pages\/api\// },
  { name: "serverless functions", path: /^(?:netlify|supabase)\/functions\/.+\.[cm]?[jt]s$/ },
  { name: "PHP", path: /^(?:(?:public|public_html|htdocs|web|www)\/)?index\.php$/ },
];

/** `hint` is text that the file must hold. Looking for it is far cheaper than matching `code`. */
function inCode(name: string, extensions: string, hint: string, code: RegExp) {
  return { name, extensions: extensions.split(" "), hint, code };
}

const js = "js mjs cjs ts mts";
/** A listener on 6060 or for pprof is only a profiler. */
const goServer = /\bListenAndServe(?:TLS)?\((?!.{0,80}(?:6060|[pP]prof))|\bhttp\.Server\{/;
const nodeServer = /^(?=.*["'](?:node:)?http[s2]?["']).*(?<!function )\bcreateServer\((?!this\b)/s;

/** Server code that shows only in a file's text: the standard library, or an undeclared framework. */
export const serverCode = [
  inCode("net/http", "go", "Serve", goServer),
  inCode("grpc", "go", "NewServer", /\bgrpc\.NewServer\(/),
  inCode("django", "py", "django", /\bexecute_from_command_line\(|\bget_[aw]sgi_app/),
  inCode("flask", "py", "Flask", /^from flask import .*\bFlask\b|\bflask\.Flask\(/m),
  inCode("fastapi", "py", "FastAPI", /^from fastapi import .*\bFastAPI\b/m),
  inCode("aiohttp", "py", "aiohttp", /^ *\w+ = web\.Application\(/m),
  inCode("Spring", "java kt", "Controller", /^@(?:Rest)?Controller\b/m),
  inCode("node:http", js, "createServer", nodeServer),
  inCode("Bun.serve", js, "Bun.serve", /\bBun\.serve\(/),
  inCode("Deno.serve", js, "Deno.serve", /\bDeno\.serve\(/),
  inCode("fetch handler", js, "fetch", /\bexport default \{\s*(?:async )?fetch ?\(/),
  inCode("server actions", js, "use server", /^\s*["']use server["']/),
];
