import { present } from "@peaks/text";
import { ifLocked, inCi, type Language } from "../language.js";

export const go: Language = {
  name: "go",
  manifests: ["go.mod"],
  extensions: ["go"],
  checks(place) {
    const { files, ci } = place;
    // These are not among a module's dependencies, so only the CI is sure to have them.
    const linters = inCi(place, /^(golangci-lint run|staticcheck)\b/).filter((command) =>
      files.isInstalled(command.split(" ")[0] ?? ""),
    );
    const checksFormat = ci.some((command) => /\bgofmt\b.* -[ld]\b/.test(command));
    return {
      lint: ["go vet ./...", ...linters],
      // gofmt exits 0 whatever it finds.
      format: present(
        checksFormat && process.platform !== "win32" && "! gofmt -l . | grep -v ^vendor/",
      ),
      test: ["go test ./..."],
    };
  },
  links(files) {
    const text = files.read("go.mod") ?? "";
    return {
      names: present(/^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1]),
      needs: text.match(/\S+(?= v\d)/g) ?? [],
    };
  },
  setup: ifLocked("go.sum", "go mod download"),
};
