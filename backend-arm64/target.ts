// The arm64 target.

import type { Target } from "../backend/target.ts";
import { instructions } from "./instructions.ts";
import { printing } from "./printing.ts";
import { registers } from "./registers.ts";
import { selection } from "./rules.ts";
import { simd } from "./simd.ts";

export const arm64: Target = { arch: "arm64", registers, instructions, selection, printing, wideVectors: null, simd };
