// Refuses a program that can reach a `//go:linkname` declaration which would not work. One that it cannot reach may be
// as wrong as it likes: libraries keep declarations for releases that are long gone.

import { originalName } from "../middle/analysis/calls.ts";
import type { DataSymbol } from "../middle/metadata/data.ts";
import {
  decodeRecord,
  findMismatch,
  internalsSymbol,
  isRuntimeName,
  type Offers,
  offersSymbol,
  type Pull,
  pullsSymbol,
} from "../middle/metadata/linknames.ts";
import { type LinkPackage, SymbolFlag, stringAt } from "./graph.ts";
import { LinkError, type Reached } from "./reachability.ts";
import { refusedNames } from "./refused-names.ts";

export interface RecordedPackage extends LinkPackage {
  readonly isStandard: boolean;
  /** Null if the package has no such symbol. */
  readData(symbol: string): DataSymbol | null;
}

interface Fault {
  readonly pull: Pull;
  readonly pkg: RecordedPackage;
  readonly message: string;
  /** Whether the symbol has a use that is not through some declaration of it. */
  readonly isDefined: boolean;
}

export class LinknameCheck {
  private readonly faults: Fault[] = [];
  private readonly offers = new Map<RecordedPackage, Offers>();

  /** `opensRuntime` allows the names that the runtime does not mark. */
  constructor(
    private readonly packages: readonly RecordedPackage[],
    isNative: (symbol: string) => boolean,
    private readonly opensRuntime: boolean,
  ) {
    for (const pkg of packages.filter(({ isStandard }) => !isStandard)) {
      for (const pull of decodeRecord<Pull[]>(pkg.readData(pullsSymbol(pkg.path))) ?? []) {
        const definer = this.definerOf(pull);
        const isDefined = definer !== undefined || isNative(pull.symbol);
        const message = this.findFault(pull, definer, isDefined);
        if (message !== null) this.faults.push({ pull, pkg, message, isDefined });
      }
    }
  }

  /** Whether `refuseReached` will report the lack of this symbol, with the position of its declaration. */
  reports(symbol: string): boolean {
    return this.faults.some(({ pull }) => pull.symbol === symbol);
  }

  refuseReached(reached: Reached): void {
    const referrers = (symbol: string, pkg: RecordedPackage): string[] => {
      const isIt = (target: number) => [symbol, `${symbol}·f`].includes(stringAt(pkg, target));
      const live = reached.live[this.packages.indexOf(pkg)];
      return live.filter((index) => pkg.graph.references[index].some(isIt)).map((index) => pkg.symbols.names[index]);
    };
    const faults = this.faults.filter(({ pull }) => reached.names.has(pull.symbol));
    const outside = this.packages.filter(({ isStandard }) => !isStandard);
    const direct = faults.filter(({ pull }) =>
      outside.some((pkg) => referrers(pull.symbol, pkg).some((name) => pull.users.includes(originalName(name)))),
    );
    // Other packages use an exported declaration, or one in a generic function, without a record of it.
    const indirect = faults.filter(
      ({ pull, pkg, isDefined }) =>
        !direct.some((fault) => fault.pull.symbol === pull.symbol) &&
        (!isDefined ||
          (pull.isExported &&
            outside.some(
              (other) => other !== pkg && other !== this.definerOf(pull) && referrers(pull.symbol, other).length > 0,
            ))),
    );
    const lines = [...direct, ...indirect].map(({ pull, message }) => `${pull.place}: ${message}`);
    if (lines.length > 0) throw new LinkError(lines.join("\n"));
  }

  /** A package that pulls a variable also defines it, in case no other does. That does not count. */
  private definerOf({ symbol }: Pull): RecordedPackage | undefined {
    return this.packages.find(({ isStandard, symbols }) => {
      const index = symbols.names.indexOf(symbol);
      return index >= 0 && (isStandard || symbols.flags[index] !== SymbolFlag.Shared);
    });
  }

  private offersOf(pkg: RecordedPackage | undefined): Offers {
    if (pkg === undefined) return {};
    const offers = this.offers.get(pkg) ?? decodeRecord<Offers>(pkg.readData(offersSymbol(pkg.path))) ?? {};
    this.offers.set(pkg, offers);
    return offers;
  }

  private findFault({ symbol, shape }: Pull, definer: RecordedPackage | undefined, isDefined: boolean): string | null {
    const runtime = this.packages.find(({ path }) => path === "runtime");
    let offers = [definer, runtime].map((pkg) => this.offersOf(pkg)).find((table) => symbol in table);
    if (offers === undefined && definer?.isStandard !== false) {
      const reason = refusedNames.get(symbol);
      if (reason !== undefined) return `go:linkname to ${symbol} is not supported: ${reason}`;
      if (!isDefined) {
        return `go:linkname to ${symbol}, which ${isRuntimeName(symbol) ? "funcval's runtime lacks" : "is not defined"}`;
      }
      if (!isRuntimeName(symbol)) return null;
      if (!this.opensRuntime) {
        return `invalid reference to ${symbol}: the runtime does not keep it for other packages (-ldflags=-checklinkname=0 allows it)`;
      }
      offers = decodeRecord<Offers>(runtime?.readData(internalsSymbol) ?? null) ?? {};
    }
    const mismatch = offers !== undefined && symbol in offers ? findMismatch(shape, offers[symbol]) : null;
    return mismatch && `go:linkname to ${symbol} does not fit it: ${mismatch}`;
  }
}
