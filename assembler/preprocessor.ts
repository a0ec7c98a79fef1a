// Expands #include, #define and #ifdef, and cuts the result into statements. What a macro gives has the place of its use.

import { fail, isName, type Place, type Token, tokenise } from "./tokens.ts";

export interface SourceText {
  readonly name: string;
  readonly text: string;
}

/** The file that `#include` means by a name. */
export type FindHeader = (name: string) => SourceText | null;

export interface Line extends Place {
  readonly words: readonly string[];
}

interface Macro {
  readonly params: readonly string[] | null;
  readonly body: readonly string[];
}

const deepestNesting = 100;
const mostExpandedTokens = 20_000_000;

export class Preprocessor {
  private readonly macros = new Map<string, Macro>();
  /** Files and expansions that are being read, the innermost last. */
  private readonly inputs: { readonly tokens: readonly Token[]; at: number }[] = [];
  private readonly conditions: { isTaken: boolean; readonly place: Place }[] = [];
  private expandedTokens = 0;

  constructor(
    { name, text }: SourceText,
    private readonly findHeader: FindHeader,
    predefined: readonly string[],
  ) {
    for (const macro of predefined) this.macros.set(macro, { params: null, body: ["1"] });
    this.inputs.push({ tokens: tokenise(name, text), at: 0 });
  }

  *lines(): Generator<Line> {
    let words: string[] = [];
    let first: Place | null = null;
    for (let token = this.next(); token !== null; token = this.next()) {
      if (token.text === "#" && words.length === 0) this.directive(token);
      else if (this.conditions.some(({ isTaken }) => !isTaken) || this.expand(token)) continue;
      else if (token.text !== "\n" && token.text !== ";") {
        first ??= token;
        words.push(token.text);
      } else if (first !== null) {
        yield { file: first.file, line: first.line, words };
        [words, first] = [[], null];
      }
    }
    for (const { place } of this.conditions) fail(place, "#ifdef or #ifndef without #endif");
  }

  private peek(): Token | null {
    for (let input = this.inputs.at(-1); input !== undefined; input = this.inputs.at(-1)) {
      if (input.at < input.tokens.length) return input.tokens[input.at];
      this.inputs.pop();
    }
    return null;
  }

  private next(): Token | null {
    const token = this.peek();
    if (token !== null) this.inputs[this.inputs.length - 1].at++;
    return token;
  }

  private push(place: Place, tokens: readonly Token[]): void {
    if (this.inputs.length > deepestNesting) fail(place, `macros or includes are nested over ${deepestNesting} deep`);
    this.expandedTokens += tokens.length;
    if (this.expandedTokens > mostExpandedTokens) fail(place, `macros give over ${mostExpandedTokens} tokens`);
    this.inputs.push({ tokens, at: 0 });
  }

  /** A backslash at the end of a line keeps the line's end, which in a macro's body still ends a statement. */
  private restOfLine(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token !== null && token.text !== "\n"; token = this.next())
      tokens.push(token.text === "\\" ? (this.next() ?? token) : token);
    return tokens;
  }

  private directive(place: Place): void {
    const [{ text: verb } = { text: "" }, ...rest] = this.restOfLine();
    const name = rest[0]?.text ?? "";
    if (/^(ifn?def|define|undef)$/.test(verb) && !isName(name)) fail(place, `#${verb} needs a name`);
    if (verb === "ifdef" || verb === "ifndef") {
      this.conditions.push({ isTaken: this.macros.has(name) === (verb === "ifdef"), place });
    } else if (verb === "else" || verb === "endif") {
      const condition = this.conditions.pop() ?? fail(place, `#${verb} without #ifdef`);
      if (verb === "else") this.conditions.push({ ...condition, isTaken: !condition.isTaken });
    } else if (this.conditions.every(({ isTaken }) => isTaken)) {
      if (verb === "define") this.define(place, name, rest.slice(1));
      else if (verb === "undef") this.macros.delete(name) || fail(place, `#undef of undefined macro ${name}`);
      else if (verb === "include") this.include(place, name);
      else if (verb !== "pragma" && verb !== "line") fail(place, `unknown directive #${verb}`);
    }
  }

  private include(place: Place, quoted: string): void {
    if (!quoted.startsWith('"')) fail(place, "#include needs a name in quotes");
    const header = this.findHeader(quoted.slice(1, -1)) ?? fail(place, `#include: cannot find ${quoted}`);
    this.push(place, tokenise(header.name, header.text));
  }

  private define(place: Place, name: string, tokens: readonly Token[]): void {
    if (this.macros.has(name)) fail(place, `redefinition of macro ${name}`);
    const words = tokens.map(({ text }) => text);
    const end = words[0] === "(" && !tokens[0].isSpaced ? words.indexOf(")") : null;
    if (end === -1) fail(place, `the parameters of macro ${name} lack their )`);
    const params = end === null ? null : words.slice(1, end).filter(isName);
    this.macros.set(name, { params, body: words.slice((end ?? -1) + 1) });
  }

  /** Tells whether the token was the use of a macro. */
  private expand(use: Token): boolean {
    const macro = this.macros.get(use.text);
    if (macro === undefined) return false;
    const { params, body } = macro;
    const depth = this.inputs.length;
    if (params !== null && this.peek()?.text !== "(") return false;
    const args = params === null ? [] : this.readArguments(use, params.length);
    // Inputs that have just run out still count, or a macro that ends in itself would go round for ever.
    while (this.inputs.length < depth) this.inputs.push({ tokens: [], at: 0 });
    const words = params === null ? body : body.flatMap((word) => args[params.indexOf(word)] ?? word);
    this.push(
      use,
      words.map((text) => ({ text, file: use.file, line: use.line, isSpaced: true })),
    );
    return true;
  }

  private readArguments(use: Token, count: number): string[][] {
    const args: string[][] = [[]];
    this.next();
    for (let depth = 0; ; ) {
      const text = this.next()?.text ?? "\n";
      if (text === "\n") fail(use, `the arguments of macro ${use.text} lack their )`);
      if (text === ")" && depth-- === 0) break;
      if (text === "(") depth++;
      if (text === "," && depth === 0) args.push([]);
      else args[args.length - 1].push(text);
    }
    if (args.length !== count && (count > 0 || args[0].length > 0 || args.length > 1))
      fail(use, `macro ${use.text} takes ${count} argument${count === 1 ? "" : "s"}`);
    return args;
  }
}
