// Puts bench/server under load on loopback. gc builds the client for both sides.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { compile, funcval, gc, type Settings } from "./measure.ts";
import { formatBytes, formatTime, layOut } from "./table.ts";

interface Figures {
  readonly requests: number;
  readonly perSecond: number;
  readonly lost: number;
  readonly p999: number;
  /** The median. */
  readonly pause: number;
  /** The peak of each tenth of the run. */
  readonly resident: readonly number[];
}

type Load = (megabytes: number, time: string, rate?: number) => Figures;

function buildServer(compiler: readonly string[], { scratch }: Settings): Load {
  const [client, server] = [join(scratch, "load"), join(scratch, compiler === gc ? "gc-server" : "funcval-server")];
  compile(gc, ["build", "-o", client, "bench/server/load.go"]);
  compile(compiler, ["build", "-o", server, "bench/server/server.go"]);
  return (megabytes, time, rate = 0) =>
    JSON.parse(execFileSync(client, [server, `${megabytes}`, time, `${rate}`], { encoding: "utf8" }));
}

/** Latency is measured at half the rate that the slower of the two can keep up. */
export function compareServers(settings: Settings): string {
  const sides = Object.entries({ gc: buildServer(gc, settings), funcval: buildServer(funcval, settings) });
  const body = [0, 100, 1000].flatMap((megabytes) => {
    const full = sides.map(([, load]) => load(megabytes, "20s"));
    const rate = Math.round(Math.min(...full.map(({ perSecond }) => perSecond)) / 2);
    return sides.map(([name, load], i) => {
      const { lost, p999, pause } = load(megabytes, "30s", rate);
      const { perSecond, resident } = full[i];
      const counts = [perSecond.toFixed(0), `${lost + full[i].lost}`, `${rate}`];
      return [
        `${megabytes} MB`,
        name,
        ...counts,
        formatTime(p999),
        formatTime(pause),
        formatBytes(Math.max(...resident)),
      ];
    });
  });
  const heading = ["Most requests/s", "Lost", "At a rate of", "p99.9 latency", "Median pause", "Peak memory"];
  return layOut(["Live heap", "Build", ...heading], body);
}

export function soakServer(settings: Settings): string {
  const { requests, lost, resident } = buildServer(funcval, settings)(100, "10m");
  return layOut(
    ["Requests", "Lost", "Peak memory of each minute"],
    [[`${requests}`, `${lost}`, resident.map(formatBytes).join(", ")]],
  );
}
