// The parser's entry points. It descends recursively through the specification's grammar with one token of
// lookahead. After a mistake it recovers and goes on, so a tree always comes back, but only a tree that was parsed
// without errors is fit to check.

import type { Decl, File, Ident } from "../ast.ts";
import { checkEncoding, hasOnlyCarriageReturns } from "../scanner/encoding.ts";
import type { Report } from "../scanner/scanner.ts";
import { Token } from "../scanner/tokens.ts";
import type { Pos, SourceFile } from "../source.ts";
import { Cursor, NestingTooDeep } from "./cursor.ts";
import { parseTopLevelIfAny } from "./declarations.ts";
import { checkDirectivePlaces } from "./directives.ts";
import * as node from "./nodes.ts";

export type { Report };

/** Reports at most one error on each line. */
export function parseFile(file: SourceFile, report: Report): File {
  const p = openCursor(file, file.base, report);
  const decls: Decl[] = [];
  let packageName: Ident | null = null;
  if (checkEncoding(file, p.report)) {
    p.next();
    packageName = parsePackageClause(p, file);
  }
  if (packageName !== null) stopIfTooDeep(() => parseDeclarations(p, decls));
  const tree = { packageName: packageName ?? node.ident(file.base, "_"), decls, directives: p.directives };
  if (!p.broken) checkDirectivePlaces(tree, p.report);
  return tree;
}

/**
 * Whether a message of the parser means that the tree is unfit to check. After any other error, such as a malformed
 * literal, the tree has the shape that was meant, perhaps with a BadExpr in it, and gc goes on to check its types.
 */
export function isSyntaxError(message: string): boolean {
  return message.startsWith("syntax error: ");
}

/** Reads again the top-level declaration or group at `start`, without the directives before it. */
export function parseDeclaration(
  file: SourceFile,
  start: Pos,
  report: Report,
  options?: { skipBody: boolean },
): Decl[] {
  const p = openCursor(file, start, report);
  p.next();
  const decls = parseTopLevelIfAny(p, options?.skipBody ?? false);
  if (decls === null) throw new Error(`no declaration at offset ${start - file.base} of ${file.name}`);
  return decls;
}

function openCursor(file: SourceFile, start: Pos, report: Report): Cursor {
  const linesWithErrors = new Set<number>();
  const p: Cursor = new Cursor(file, start, (pos, message) => {
    const line = file.physicalLine(pos);
    // The first syntax error is never dropped: it tells the caller not to go on.
    const breaksTree = isSyntaxError(message) && !p.broken;
    if (linesWithErrors.has(line) && !breaksTree) return;
    linesWithErrors.add(line);
    p.failed = true;
    p.broken ||= breaksTree;
    report(pos, message);
  });
  return p;
}

function stopIfTooDeep(parse: () => void): void {
  try {
    parse();
  } catch (error) {
    if (!(error instanceof NestingTooDeep)) throw error;
  }
}

// PackageClause = "package" PackageName .
/** Null after an error: the file is probably not Go, and more errors would only be noise. */
function parsePackageClause(p: Cursor, file: SourceFile): Ident | null {
  const name = p.accept(Token.Package) ? p.name() : null;
  if (name !== null && p.accept(Token.Semicolon)) return name;
  if (hasOnlyCarriageReturns(file))
    p.syntaxError(file.base, "the lines end in CR alone; save the file with LF or CRLF");
  else if (name === null) p.syntaxError(p.pos, "package clause must be first");
  else p.unexpected("after package clause");
  return null;
}

// SourceFile = PackageClause ";" { ImportDecl ";" } { TopLevelDecl ";" } .
function parseDeclarations(p: Cursor, decls: Decl[]): void {
  let afterImport = true;
  while (!p.at(Token.End)) {
    if (p.at(Token.Import) && !afterImport) p.syntaxError(p.pos, "imports must appear before other declarations");
    afterImport = p.at(Token.Import);
    const group = parseTopLevelIfAny(p, false);
    if (group !== null) {
      for (const decl of group) decls.push(decl);
      if (p.accept(Token.Semicolon) || p.at(Token.End)) continue;
      p.unexpected("after top level declaration");
    } else {
      const last = decls.at(-1);
      const isLateBody = p.at(Token.OpenBrace) && last?.kind === "Func" && last.body === null;
      p.syntaxError(
        p.pos,
        isLateBody ? "unexpected semicolon or newline before {" : "non-declaration statement outside function body",
      );
    }
    p.skipTo(Token.Import, Token.Const, Token.Type, Token.Var, Token.Func);
  }
}
