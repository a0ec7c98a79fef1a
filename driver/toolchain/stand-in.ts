// What the launcher and the commands must both know of standing in for go. This runs before every build, so it imports
// little.

import { basename } from "node:path";

/** The first argument that the shim gives. */
export const asGoFlag = "--as-go";

/** While this is set, funcval exits at once with `probeStatus`. So it can tell a `go` that only leads back to it. */
export const probeVariable = "FUNCVAL_PROBING_GO";
export const probeStatus = 97;

/** Through the shim, or through a link of that name. */
export const isStandingIn = (): boolean => process.argv[2] === asGoFlag || basename(process.argv[1] ?? "") === "go";

export const commandWords = (): string[] => process.argv.slice(process.argv[2] === asGoFlag ? 3 : 2);
