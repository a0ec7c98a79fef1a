// A program for GOCACHEPROG that keeps its entries in the folder that it is given.

import { createHash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const send = (answer) => console.log(JSON.stringify(answer));
const pathOf = ({ ActionID }) => join(process.argv[2], Buffer.from(ActionID, "base64").toString("hex"));

send({ ID: 0, KnownCommands: ["get", "put", "close"] });
let put = null;
for await (const line of createInterface({ input: process.stdin })) {
  if (line === "") continue;
  const request = JSON.parse(line);
  if (put !== null) {
    const body = Buffer.from(request, "base64");
    const isWhole = body.length === put.BodySize && createHash("sha256").update(body).digest("base64") === put.OutputID;
    writeFileSync(pathOf(put), body);
    send({ ID: put.ID, DiskPath: pathOf(put), Err: isWhole ? "" : "the body is not as announced" });
    put = null;
  } else if (request.Command === "put" && request.BodySize > 0) put = request;
  else if (request.Command !== "get") send({ ID: request.ID });
  else
    send({
      ID: request.ID,
      Miss: true,
      ...(existsSync(pathOf(request)) && { Miss: false, DiskPath: pathOf(request) }),
    });
}
