// Builds the package that is about to be packed, and those that it depends on.
import { build } from "./workspace.mjs";

build(`--filter=${process.env.npm_package_name}`);
