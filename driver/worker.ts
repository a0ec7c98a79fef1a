// The entry of a thread that compiles packages. It answers each job with its outcome.

import { parentPort } from "node:worker_threads";
import { Compiler } from "./compile/compiler.ts";
import type { Message } from "./compile/job.ts";

let compiler: Compiler | null = null;

parentPort?.on("message", (message: Message) => {
  const [first] = message.updates;
  if (first?.kind === "settings") {
    compiler?.close();
    compiler = new Compiler(first.settings, first.shardDirectory);
  }
  parentPort?.postMessage(compiler?.run(message));
});
