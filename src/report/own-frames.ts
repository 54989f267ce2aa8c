import type { Frame } from "./types.ts";

const LIBRARY = new RegExp(
  [
    /(?:^|\/)(?:node_modules|site-packages|dist-packages|vendor|gems|\.cargo\/(?:registry|git)|\.rustup|pkg\/mod)\//,
    /\/lib\/(?:python|pypy|ruby\/|rustlib\/)[\d.]*|\/Python[\d.]*\/Lib\//,
    /^\/(?:rustc\/|usr\/(?:local\/)?(?:lib|include|share|go)\b|Applications\/Xcode)/,
    /^(?:node:|ext:|bun:|internal\/.*\.js$|native$|<(?:frozen|anonymous|internal))/,
  ].map(({ source }) => source).join("|"),
);

/** The frames in the project's own code. */
export function ownFrames(frames: readonly Frame[]): Frame[] {
  return frames.filter((frame) => !(frame.library ?? LIBRARY.test(frame.file)));
}
