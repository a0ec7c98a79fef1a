// Large programs, each with some real work. A job's folder starts as a copy of tests/ecosystem/`files`.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { dial, type Job } from "./job.ts";

export interface Program {
  readonly name: string;
  /** Modules to take in a newer version than it asks for. */
  readonly upgrades?: readonly string[];
  /** The main package, with its module's version. */
  readonly main: string;
  readonly files?: string;
  /** Matches the refusal of a program that needs assembly or cgo. */
  readonly refusal?: RegExp;
  work(job: Job): Promise<void>;
}

const digestOf = (bytes: string | Buffer): string => createHash("sha256").update(bytes).digest("hex");

const filesBelow = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".go"))
    .sort();

/** Sends 20,000 messages to a wildcard subscription, and 500 into a stream on disk. */
async function exchangeMessages(job: Job): Promise<void> {
  const socket = await dial(4222);
  const lines = createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY })[Symbol.asyncIterator]();
  const publish = (subject: string, text: string) => socket.write(`PUB ${subject} ${text.length}\r\n${text}\r\n`);
  const receive = async (): Promise<string> => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith("MSG ")) return (await lines.next()).value;
    }
    throw new Error("the server hung up");
  };
  const request = async (subject: string, text: string) => {
    publish(`${subject} reply`, text);
    return JSON.parse(await receive());
  };
  socket.write('CONNECT {"verbose":false}\r\nSUB events.*.created 1\r\nSUB reply 2\r\n');
  for (let i = 0; i < 20_000; i++) publish(`events.${i % 97}.created`, `event ${i}`);
  const received: string[] = [];
  while (received.length < 20_000) received.push(await receive());
  job.note(digestOf(received.join()));
  await request("$JS.API.STREAM.CREATE.orders", '{"name":"orders","subjects":["orders.>"],"compression":"s2"}');
  for (let i = 0; i < 500; i++) job.note(`${(await request(`orders.${i % 7}`, `order ${i}`)).seq}`);
  job.note((await request("$JS.API.STREAM.MSG.GET.orders", '{"last_by_subj":"orders.3"}')).message.data);
  socket.destroy();
}

async function browse(job: Job): Promise<void> {
  for (let i = 0; i < 300; i++) {
    const path = ["/page.html?name=gopher", "/proxied/page.html", "/missing", "/old", "/api/7"][i % 5];
    const response = await fetch(`http://127.0.0.1:8080${path}`, { redirect: "manual" });
    job.note(`${response.status} ${response.headers.get("content-encoding")} ${await response.text()}`);
  }
}

export const programs: readonly Program[] = [
  {
    name: "actionlint",
    main: "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12",
    files: "actionlint",
    work: (job) => job.run(["-shellcheck=", "-pyflakes=", "workflow.yml"], { status: 1 }),
  },
  {
    name: "caddy",
    main: "github.com/caddyserver/caddy/v2/cmd/caddy@v2.11.9",
    files: "caddy",
    async work(job) {
      await job.run(["adapt", "--pretty"]);
      await job.serve(["run"], 8080, () => browse(job));
    },
  },
  {
    name: "cue",
    main: "cuelang.org/go/cmd/cue@v0.14.1",
    files: "cue",
    async work(job) {
      for (const format of ["json", "yaml", "toml"]) await job.run(["export", "--out", format, "fleet.cue"]);
      await job.run(["def", "fleet.cue"]);
    },
  },
  {
    name: "fzf",
    main: "github.com/junegunn/fzf@v0.65.2",
    async work(job) {
      const input = filesBelow(join(job.goroot, "src")).join("\n");
      for (const query of ["netsrv", "^crypto 'test !tls", "rtm | gcmark"])
        await job.run(["--filter", query], { input });
    },
  },
  {
    name: "gopls",
    main: "golang.org/x/tools/gopls@v0.23.0",
    files: "go-module",
    async work(job) {
      await job.run(["check", "main.go"]);
      await job.run(["symbols", "shapes/shapes.go"]);
      await job.run(["references", "shapes/shapes.go:8:6"]);
      await job.run(["rename", "-d", "shapes/shapes.go:8:6", "Figure"]);
    },
  },
  {
    name: "kustomize",
    main: "sigs.k8s.io/kustomize/kustomize/v5@v5.8.2",
    files: "kustomize",
    work: (job) => job.run(["build", "production"]),
  },
  {
    name: "nats-server",
    main: "github.com/nats-io/nats-server/v2@v2.15.3",
    work: (job) => job.serve(["-a", "127.0.0.1", "-js", "-sd", "store"], 4222, () => exchangeMessages(job)),
  },
  {
    name: "restic",
    main: "github.com/restic/restic/cmd/restic@v0.10.0",
    // Its own version declares reflect.mapiterinit as it was before Go 1.18. gc links that to crash, and funcval refuses it.
    upgrades: ["github.com/modern-go/reflect2@v1.0.2"],
    async work(job) {
      const source = join(job.goroot, "src/net");
      for (const words of [["init"], ["backup", source], ["check", "--read-data"], ["restore", "latest", "-t", "out"]])
        await job.quietly(["-r", "repository", ...words]);
      const restored = join(job.folder, "out", source);
      for (const name of filesBelow(restored)) job.note(`${name} ${digestOf(readFileSync(join(restored, name)))}`);
    },
  },
  {
    name: "staticcheck",
    main: "honnef.co/go/tools/cmd/staticcheck@v0.8.2",
    files: "go-module",
    work: (job) => job.run(["-checks=all", "./..."], { status: 1 }),
  },
  {
    name: "yaegi",
    main: "github.com/traefik/yaegi/cmd/yaegi@v0.16.1",
    files: "yaegi",
    work: (job) => job.run(["run", "script.go"]),
  },
];
