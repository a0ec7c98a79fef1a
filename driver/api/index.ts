// The package's library interface, which docs/api.md describes. The commands of the same names print what it gives.

export type { Diagnostic } from "../../frontend/syntax/source.ts";
export type { Pair } from "../../inspect/diff/pairs.ts";
export type { Measures, Side } from "../../inspect/diff/sides.ts";
export type { CaptureReport, ClosureReport, FunctionReport, Report } from "../../inspect/explain/report.ts";
export { LinkError } from "../../link/reachability.ts";
export { InternalError, SourceErrors, UsageError, UserError } from "../errors.ts";
export type { BuildOptions, InspectionOptions } from "../options.ts";
export type { Arch } from "../toolchain/architectures.ts";
export { build, check, type Executable } from "./build.ts";
export { type Difference, type DiffOptions, diff } from "./diff.ts";
export { explain } from "./explain.ts";
