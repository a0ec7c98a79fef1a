// The amd64 target.

import type { Target } from "../backend/target.ts";
import { instructions } from "./instructions.ts";
import { printing, wideVectors } from "./printing.ts";
import { registers } from "./registers.ts";
import { selection } from "./rules.ts";
import { simd } from "./simd.ts";

export const amd64: Target = { arch: "amd64", registers, instructions, selection, printing, wideVectors, simd };
