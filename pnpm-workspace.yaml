packages:
  - packages/*
  - apps/*
  - tools/*

catalog:
  chokidar: 6.0.1
  valibot: 1.6.0
  yaml: 2.9.1

ignoredBuiltDependencies:
  - esbuild
