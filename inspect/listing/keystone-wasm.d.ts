// The part of keystone-wasm that we use. Its own declarations are missing from its "exports", so they cannot be resolved.

declare module "keystone-wasm" {
  type Mode = "KS_MODE_64" | "KS_MODE_LITTLE_ENDIAN";
  export const Const: Record<"KS_ARCH_X86" | "KS_ARCH_ARM64" | Mode | "KS_OPT_SYNTAX" | "KS_OPT_SYNTAX_ATT", number>;
  export function loadKeystone(): Promise<void>;
  export class Keystone {
    constructor(arch: number, mode: number);
    setOption(option: number, value: number): number;
    asm(text: string, options: { address: number }): Uint8Array;
  }
}
