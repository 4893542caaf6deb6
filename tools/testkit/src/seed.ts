import fc from "fast-check";

// Property tests replay the same cases everywhere. Set SEED to explore others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
