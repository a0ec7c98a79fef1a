// Libraries whose own tests are run. Most are chosen for leaning on unsafe, reflect, goroutines or the runtime's insides.

export interface Library {
  readonly name: string;
  /** With its version. */
  readonly module: string;
  /** The package within the module. */
  readonly folder?: string;
  /** The tests that pass under go and not here, each with its reason. */
  readonly knownFailures?: Readonly<Record<string, string>>;
}

export const libraries: readonly Library[] = [
  { name: "ants", module: "github.com/panjf2000/ants/v2@v2.12.1" },
  { name: "codec", module: "github.com/ugorji/go/codec@v1.3.2" },
  { name: "dns", module: "github.com/miekg/dns@v1.1.73" },
  { name: "expr", module: "github.com/expr-lang/expr@v1.18.1" },
  { name: "fasthttp", module: "github.com/valyala/fasthttp@v1.80.0" },
  { name: "goja", module: "github.com/dop251/goja@v0.0.0-20261118204651-8dfece3d1e1d" },
  { name: "hcl", module: "github.com/hashicorp/hcl/v2@v2.25.0", folder: "hclsyntax" },
  { name: "toml", module: "github.com/pelletier/go-toml/v2@v2.4.3" },
  { name: "xsync", module: "github.com/puzpuzpuz/xsync/v4@v4.5.0" },
  { name: "zap", module: "go.uber.org/zap@v1.28.0" },
  { name: "zerolog", module: "github.com/rs/zerolog@v1.35.1" },
];
