packages:
  - packages/*
  - apps/*
  - tools/*
  - "!tools/hosts"

catalog:
  "@types/picomatch": 4.0.2
  chokidar: 6.0.1
  picomatch: 4.0.3
  valibot: 1.6.0
  yaml: 2.9.1

ignoredBuiltDependencies:
  - esbuild
