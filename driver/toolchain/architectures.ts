// What the driver knows of each target: the names of its tools, and how C is compiled for it.

export const architectures = {
  amd64: {
    triple: "x86_64-linux-gnu",
    crossPackage: "gcc-x86-64-linux-gnu",
    emulator: "qemu-x86_64",
    // Some systems' compilers assume a newer processor by default, and the program would then not run on older ones.
    cFlags: ["-march=x86-64", "-mtune=generic", "-fcf-protection=none"],
    recentCFlags: [],
    // Skylake and its successors decode a jump slowly if it touches a 32-byte boundary (Intel's JCC erratum).
    cAssemblerFlags: ["-mbranches-within-32B-boundaries"],
  },
  arm64: {
    triple: "aarch64-linux-gnu",
    crossPackage: "gcc-aarch64-linux-gnu",
    emulator: "qemu-aarch64",
    cFlags: ["-march=armv8-a", "-mtune=generic", "-mbranch-protection=none"],
    // A compiler that does not know this flag does not do what it forbids.
    recentCFlags: [{ flag: "-mno-outline-atomics", gcc: 10, clang: 12 }],
    cAssemblerFlags: [],
  },
} as const;

export type Arch = keyof typeof architectures;

export const isArch = (name: string): name is Arch => Object.hasOwn(architectures, name);

export const hostArch: string = process.arch === "x64" ? "amd64" : process.arch;

/** Whether a file of the runtime is for this target, going by a suffix such as `_arm64`. */
export function isFileFor(arch: Arch, name: string): boolean {
  const suffix = /_([^_.]+)\.\w+$/.exec(name)?.[1] ?? "";
  return suffix === arch || !isArch(suffix);
}
