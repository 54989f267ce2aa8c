import assert from "node:assert/strict";
import { readGoTrace } from "../../src/formats/traces/go.ts";
import { readJavaTrace } from "../../src/formats/traces/java.ts";
import { readRustTrace } from "../../src/formats/traces/rust.ts";

const own = ({ frames }) => frames.filter(({ library }) => !library).map(({ file, line }) => `${file}:${line}`);

/** Reads a trace that other text follows, and checks that it ends there. */
function readWhole(reader, lines) {
  const { trace, end } = reader([...lines, "", "the next step"], 0);
  assert.equal(end, lines.length);
  return trace;
}

Deno.test("Java: the causes are a chain, a suppressed exception is not, and only the program's packages are its own", () => {
  const trace = readWhole(readJavaTrace, [
    'Exception in thread "main" java.lang.IllegalStateException: no stock',
    "\tat unheard.of.Pool.take(Pool.java:40)",
    "\tat com.acme.shop.Main.main(Main.java:5)",
    "\tSuppressed: java.io.IOException: close failed",
    "\t\tat com.acme.store.File.close(File.java:9)",
    "\t\t... 1 more",
    "\tCaused by: java.io.IOException: disk full",
    "\t\t... 2 more",
    "Caused by: java.sql.SQLException: no such table",
    "in schema shop",
    "\tat com.other.Driver.run(Driver.java:7)",
    "\tat com.acme.store.Db.open(Db.java:3)",
    "\t... 2 more",
  ]);
  assert.deepEqual(own(trace), ["Main.java:5"]);
  assert.equal(trace.details[0], "Suppressed: java.io.IOException: close failed at File.java:9");
  assert.deepEqual(trace.causes.map((cause) => [cause.message, cause.details, own(cause)]), [
    ["java.sql.SQLException: no such table", ["in schema shop"], ["Db.java:3"]],
  ]);
});

Deno.test("Java: without an entry point, a frame is a library's only where that is known", () => {
  const trace = readWhole(readJavaTrace, [
    "java.lang.Error: no",
    "\tat io.rare.Codec.read(Codec.java:1) ~[codec-2.1.jar:2.1]",
    "\tat com.acme.Cart.total(Cart.java:2) ~[classes/:na]",
    "\tat org.apache.catalina.Valve.invoke(Valve.java:3)",
  ]);
  assert.deepEqual(own(trace), ["Cart.java:2"]);
});

Deno.test("Go: a deadlock counts goroutines that wait alike, and those without the project's code", () => {
  const waiting = (id, call, place) => ["", `goroutine ${id} [chan receive]:`, call, `\t${place} +0x1d`];
  const trace = readWhole(readGoTrace, [
    "fatal error: all goroutines are asleep - deadlock!",
    ...waiting(1, "main.main()", "/go/src/app/main.go:9"),
    ...[2, 3, 4].flatMap((id) => waiting(id, "main.work()", "/go/src/app/main.go:4")),
    ...waiting(5, "net/http.(*Server).Serve(0x1)", "/opt/sdk/src/net/http/server.go:30"),
  ]);
  assert.deepEqual(own(trace), ["/go/src/app/main.go:9"]);
  assert.deepEqual(trace.details.slice(1), [
    "goroutine [chan receive]: /go/src/app/main.go:4 work ×3",
    "… 1 other goroutine",
  ]);
});

Deno.test("Rust: a panic inside a library is placed by its backtrace, and a returned error has its causes", () => {
  const panic = readWhole(readRustTrace, [
    "thread 'main' (7) panicked at /rustc/5980/library/core/src/time.rs:9:3:",
    "overflow when subtracting",
    "stack backtrace:",
    "   0: shop::main",
    "             at ./src/main.rs:4:5",
    "note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.",
  ]);
  assert.deepEqual([panic.message, own(panic)], ["thread 'main' panicked: overflow when subtracting", [
    "src/main.rs:4",
  ]]);
  const error = readWhole(readRustTrace, ["Error: starting", "", "Caused by:", "    0: reading", "    1: no file"]);
  assert.deepEqual(error.causes.map(({ message }) => message), ["reading", "no file"]);
});

Deno.test("a line that only starts like a trace is none", () => {
  for (
    const [reader, text] of [[readGoTrace, "panic: later"], [readJavaTrace, "a.B: c"], [readRustTrace, "Error: no"]]
  ) {
    assert.equal(reader([text, "", "more"], 0), undefined);
  }
});
