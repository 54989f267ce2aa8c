import type { AdapterEntry } from "../types.ts";

// deno-fmt-ignore
export const rust: AdapterEntry[] = [
  {
    name: "cargo",
    commands: ["cargo build", "cargo check", "cargo clippy", "cargo test", "cargo nextest run"],
    cues: [
      "\n   Compiling ", "\n    Checking ", "\n Documenting ", "\n    Finished ", "\n    Blocking ", "\n    Updating ",
      "\n Downloading ", "\n  Downloaded ", "\n     Locking ", "\n       Fresh ", "\n     Running ", "\nerror[E", "\nerror: test failed", "\n   Doc-tests ",
      ".rs:", "Cargo.toml:", "\nrunning ", " Nextest run ID ", "\n    Starting ", '{"reason":"', '{"$message_type":"diagnostic"',
      " ... ok\n", " ... FAILED\n", "\ntest result: ", " stdout ----\n", "\nfailures:\n", "  PASS [", "  FAIL [", "\n     Summary [",
    ],
    load: () => import("./cargo.ts"),
  },
];
