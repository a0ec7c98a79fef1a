// Puts bench/server under load on loopback. gc builds the client for both sides.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { compile, funcval, gc, type Settings } from "./measure.ts";
import { formatBytes, formatTime, layOut } from "./table.ts";

interface Figures {
  readonly requests: number;
  readonly perSecond: number;
  readonly lost: number;
  readonly p99: number;
  readonly pause: number;
  /** The peak of each tenth of the run. */
  readonly resident: readonly number[];
}

function buildServer(compiler: readonly string[], { scratch }: Settings): (megabytes: number, time: string) => Figures {
  const [client, server] = [join(scratch, "load"), join(scratch, compiler === gc ? "gc-server" : "funcval-server")];
  compile(gc, ["build", "-o", client, "bench/server/load.go"]);
  compile(compiler, ["build", "-o", server, "bench/server/server.go"]);
  return (megabytes, time) => JSON.parse(execFileSync(client, [server, `${megabytes}`, time], { encoding: "utf8" }));
}

export function compareServers(settings: Settings): string {
  const sides = Object.entries({ gc: buildServer(gc, settings), funcval: buildServer(funcval, settings) });
  const body = [0, 100, 1000].flatMap((megabytes) =>
    sides.map(([name, load]) => {
      const { perSecond, lost, p99, pause, resident } = load(megabytes, "20s");
      const times = [p99, pause].map(formatTime);
      return [`${megabytes} MB`, name, perSecond.toFixed(0), `${lost}`, ...times, formatBytes(Math.max(...resident))];
    }),
  );
  return layOut(["Live heap", "Build", "Requests/s", "Lost", "p99 latency", "Longest pause", "Peak memory"], body);
}

export function soakServer(settings: Settings): string {
  const { requests, lost, resident } = buildServer(funcval, settings)(100, "10m");
  return layOut(
    ["Requests", "Lost", "Peak memory of each minute"],
    [[`${requests}`, `${lost}`, resident.map(formatBytes).join(", ")]],
  );
}
