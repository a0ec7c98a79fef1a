// The entry of a thread that compiles packages. It answers each job with its outcome.

import { parentPort } from "node:worker_threads";
import { Compiler } from "./compile/compiler.ts";
import type { Job } from "./compile/job.ts";

const compiler = new Compiler();
parentPort?.on("message", (job: Job) => parentPort?.postMessage(compiler.run(job)));
