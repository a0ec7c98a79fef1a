// Which flags a module may give to the C compiler, the linker and pkg-config. Building a module must not run its code, and
// these tools have many ways to load a plugin or name a program, so a flag is refused unless it is listed here. The
// lists have exactly what go accepts, which tests/driver/cgo-flags.test.ts checks.

export type Tool = "compiler" | "linker" | "pkg-config";

interface Vocabulary {
  /** Whole flags. `{a,b}` stands for each of its parts in turn, as in a shell. */
  readonly words: string;
  /** The beginnings of flags, by what may follow them. */
  readonly stems: readonly (readonly [rest: RegExp, stems: string])[];
  /** These take the next word. */
  readonly withOperand: string;
}

// Tools read a word that starts with @ as a file of more flags, and gcc hands some values on as words of their own.
const value = /^[^@-].*$/;
const anything = /^.+$/;
const digits = /^\d+$/;
const identifier = /^[A-Za-z_]\w*$/;
/** A comma would end the value, and start a flag that the linker gets unchecked. */
const linkerValue = /^[^,@-][^,]*$/;
const linkerFile = /^[^,@-][^,@]*$/;

const codeWords = `
  -O -g -v -pthread -mthreads -mwindows -m{soft,single,double}-float
  -f{,no-}{pic,PIC,pie,PIE,openmp,openmp-simd}
  -m{,no-}{relax,strict-align,lsx,lasx,frecipe,div32,lam-bh,lamcas,ld-seq-sa}`;
const codeStems: Vocabulary["stems"] = [
  [value, "-F -O -g {-,--}stdlib= -m{abi,arch,cpu,float-abi,fpu,simd,tls-dialect,tune}="],
  [anything, "-mmacosx- -m{ios-simulator,iphoneos}-version-min="],
  [/^[\da-z-]+$/, "-mcmodel="],
];

const vocabularies: Readonly<Record<Tool, Vocabulary>> = {
  compiler: {
    words: `${codeWords}
      -W -w -Wa,-mbig-obj -ansi -pedantic{,-errors} -pipe --static -no-canonical-prefixes
      -f{,no-}{asynchronous-unwind-tables,common,exceptions,fast-math,inline-functions,omit-frame-pointer,plt}
      -f{,no-}{split-stack,strict-aliasing,eliminate-unused-debug-types,lto,fat-lto-objects,use-linker-plugin}
      -f{,no-}{permissive,rtti,visibility-inlines-hidden,keep-inline-dllexport}
      -f{,no-}{blocks,constant-cfstrings,modules,objc-arc,objc-legacy-dispatch,objc-nonfragile-abi}
      -funsigned-char -fno-canonical-system-headers -fdiagnostics-show-note-include-stack
      -ftls-model={global-dynamic,local-dynamic,initial-exec,local-exec}
      -m{32,64,arm,thumb,thumb-interwork,nop-fun-dllimport} -m{,no-}{aes,vaes,ssse3,ms-bitfields}`,
    stems: [
      ...codeStems,
      [value, "-I -x {-,--}std= --sysroot= -finput-charset="],
      [anything, "-{f,m}{,no-}stack- -f{macro-backtrace-limit,message-length,sanitize,visibility}= -ftemplate-depth-"],
      [anything, "-m{tvos,watchos}{,-simulator}-version-min="],
      [/^[A-Za-z_]\w*(=[^@-]*)?$/, "-D"],
      [/^[A-Za-z_]\w*(=[^@,-]*)?$/, "-Wp,-D"],
      [identifier, "-U -Wp,-U"],
      [/^[^@,]+$/, "-W"],
      [/^\w*$/, "-fno-builtin-"],
      [/^[^@]+=[^@]+$/, "-f{debug,file}-prefix-map="],
      [/^-?\d+$/, "-fsanitize-undefined-strip-path-components="],
      [digits, "-mlarge-data-threshold="],
      [/^\d*$/, "--param=ssp-buffer-size="],
      [/^[\d.]*$/, "-m{,no-}sse"],
      [/^[\da-z.]*$/, "-m{,no-}avx"],
      [/^[\da-z,+]*$/, "-mfpmath="],
    ],
    withOperand: "-{D,U,I,F,x} -{arch,framework,include,isysroot,isystem,target} --sysroot",
  },
  linker: {
    words: `${codeWords}
      -{pic,PIC,pie,PIE} -rdynamic -shared -flat_namespace -headerpad_max_install_names -Wl,-headerpad_max_install_names
      -Wl,-{E,s,dn,dy,Bdynamic,Bstatic,Bsymbolic-functions,berok,search_paths_first} -Wl,{-,--}static
      -Wl,--{,no-}{as-needed,export-dynamic,allow-multiple-definition,allow-shlib-undefined} -Wl,--no-undefined
      -Wl,--{start,end}-group -Wl,--{push,pop}-state -Wl,--{en,dis}able-new-dtags -Wl,--hash-style={sysv,gnu,both}
      -Wl,{-,--}subsystem,{native,windows,console,posix,xbox}`,
    stems: [
      ...codeStems,
      [value, "-L -fsanitize="],
      // Apple's linker loads the library that follows -lto_library.
      [/^(?!to_library$)[^@-].*$/, "-l"],
      [/^[a-z\d+-]*$/, "{-,--}static"],
      [digits, "-Wl,-O"],
      [/^[=,][A-Za-z\d]+$/, "-Wl,-e"],
      [linkerValue, "-Wl,-framework, -Wl,-{rpath,rpath-link,syslibroot,undefined,wrap,-wrap}="],
      [linkerValue, "-Wl,-{rpath,rpath-link,syslibroot,undefined,wrap,-wrap},"],
      [linkerFile, "-Wl,-R -Wl,-R, -Wl,--just-symbols= -Wl,--just-symbols,"],
      [/^[^,]+$/, "-Wl,{-,--}unresolved-symbols= -Wl,--{,no-}warn-"],
      [/^(,[^,@-][^,]*){3}$/, "-Wl,-sectcreate"],
      [/^(,-z,(relro|now|execstack|noexecstack))+$/, "-Wl"],
    ],
    withOperand:
      "-{l,L,F} -{arch,framework,isysroot,target} --sysroot -Wl,-{R,rpath,framework,undefined,-just-symbols}",
  },
  "pkg-config": {
    words: `
      --cflags{,-only-I} --libs{,-only-l,-only-L} --keep-system-{cflags,libs} --internal-cflags --msvc-syntax
      --{static,shared,pure,env-only,uninstalled,ignore-conflicts} --no-{cache,provides,uninstalled}
      --{,dont-}define-prefix --dont-relocate-paths --dump-personality --personality={triplet,filename}
      --{exists,modversion,path,digraph,simulate,validate} --list-{all,package-names}
      --print-{provides,requires,requires-private,variables} --{print,short,silence}-errors --errors-to-stdout`,
    stems: [
      [/^\d+\.\d+\.\d+$/, "--{atleast,atleast-pkgconfig,exact,max}-version="],
      [/^[A-Za-z_]\w*=[^@-]*$/, "--define-variable="],
      [identifier, "--{fragment-filter,prefix-variable,variable}="],
      [digits, "--maximum-traverse-depth="],
      [value, "--with-path="],
    ],
    withOperand: "",
  },
};

function expandBraces(word: string): string[] {
  const [, before, parts, after] = /^(.*?)\{(.*?)\}(.*)$/.exec(word) ?? [];
  return parts === undefined ? [word] : parts.split(",").flatMap((part) => expandBraces(before + part + after));
}

const expanded = new Map<string, readonly string[]>();

function wordsOf(text: string): readonly string[] {
  const words = expanded.get(text) ?? text.match(/\S+/g)?.flatMap(expandBraces) ?? [];
  expanded.set(text, words);
  return words;
}

/** Whether no tool can take the word for a flag, or for a file of flags. */
export const isPlainOperand = (word: string): boolean => /^[\w./\u0080-\uffff]/.test(word);

function isListed(tool: Tool, flag: string): boolean {
  const { words, stems } = vocabularies[tool];
  return (
    wordsOf(words).includes(flag) ||
    stems.some(([rest, text]) =>
      wordsOf(text).some((stem) => flag.startsWith(stem) && rest.test(flag.slice(stem.length))),
    )
  );
}

function isSafeAlone(tool: Tool, flag: string): boolean {
  if (tool !== "linker") return isListed(tool, flag);
  if (flag.startsWith("-Wl,--push-state,")) {
    const [, ...parts] = flag.split(",");
    return parts.every((part) => isListed(tool, `-Wl,${part}`));
  }
  return isListed(tool, flag) || /^([\w/]|\.\/).*\.(a|o|so|dll|dylib|tbd)$/.test(flag);
}

function isOperandOf(flag: string, next: string): boolean {
  if (flag.startsWith("-Wl,") && /^-Wl,[^,]*$/.test(next)) return isPlainOperand(next.slice("-Wl,".length));
  // Both of these stand for the folder of --sysroot.
  return isPlainOperand(flag === "-I" ? next.replace(/^(=|\$(?=SYSROOT))/, "") : next);
}

/** What the user has added to the lists, and taken from them. */
export interface Overrides {
  readonly allowed?: RegExp;
  readonly forbidden?: RegExp;
}

/** The first flag that is not known to be safe, with its operand if that is the trouble. */
export function findUnsafeFlag(tool: Tool, flags: readonly string[], overrides: Overrides = {}): string | null {
  for (let at = 0; at < flags.length; at++) {
    const flag = flags[at];
    const covers = (pattern?: RegExp) => pattern?.exec(flag)?.[0] === flag;
    if (covers(overrides.forbidden)) return flag;
    if (covers(overrides.allowed) || isSafeAlone(tool, flag)) continue;
    if (!wordsOf(vocabularies[tool].withOperand).includes(flag)) return flag;
    if (++at === flags.length) return `${flag} without argument`;
    if (!isOperandOf(flag, flags[at])) return `${flag} ${flags[at]}`;
  }
  return null;
}
