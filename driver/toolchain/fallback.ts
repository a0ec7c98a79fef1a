// Standing in for go, funcval hands over what it refuses, unless the user wants to know that it built everything.

import { isRefusal } from "../errors.ts";
import { isStandingIn } from "./stand-in.ts";

export const isFallbackWanted = (error: unknown): error is Error =>
  isRefusal(error) && isStandingIn() && process.env.FUNCVAL_STRICT !== "1";

/** If so, it says why in one line. */
export function fallsBack(error: unknown): boolean {
  if (!isFallbackWanted(error)) return false;
  // The remedy is for those who run funcval under its own name.
  const [reason] = error.message.split(/\n|\. |: (?=set |add |use |put |build |test |install |remove |'funcval)/);
  console.error(`funcval: leaving this to go: ${reason}`);
  return true;
}
