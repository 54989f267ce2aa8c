// One file, so that all its parts share one build of the release.
import "./release/binaries.ts";
import "./release/npm.ts";
import "./release/library.ts";
