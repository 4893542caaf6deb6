import { readText } from "@peaks/runtime-fs";

/** The files under a folder as they are going to be. Nothing is written until all of it is worked out. */
export class Draft {
  readonly root: string;
  /** A file with no text is to be absent. */
  readonly files: Map<string, string | undefined> = new Map();
  readonly warnings: string[] = [];

  constructor(root: string) {
    this.root = root;
  }

  read(path: string): string | undefined {
    return this.files.has(path) ? this.files.get(path) : readText(this.root, path);
  }

  write(path: string, text: string | undefined): void {
    this.files.set(path, text);
  }
}
