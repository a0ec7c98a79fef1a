// Source files and positions. A position is one number; its line and column are worked out only for output.

import type { LineDirective } from "./scanner/comments.ts";
import { scanLineDirectives } from "./scanner/scanner.ts";

/** A file's base plus a byte offset, or 0 for no position. */
export type Pos = number;

/** In place of a release of Go, for a reader that takes the syntax of them all. */
export const everyRelease = Number.POSITIVE_INFINITY;

export interface Position {
  readonly file: string;
  readonly line: number;
  /** In bytes, from 1. It is 0 after a `//line` directive that gives no column. */
  readonly column: number;
}

export interface Diagnostic extends Position {
  readonly message: string;
}

/** Mistakes in the user's program, as opposed to faults of the compiler. */
export class CompileError extends Error {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n"));
    this.name = "CompileError";
  }
}

export function formatDiagnostic({ file, line, column, message }: Diagnostic): string {
  return column > 0 ? `${file}:${line}:${column}: ${message}` : `${file}:${line}: ${message}`;
}

/** The index of the last of the ascending `starts` that is at most `value`, or -1. */
function lastAtMost(starts: readonly number[], value: number): number {
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (starts[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class SourceFile {
  /** The memory of `bytes`, with Buffer's searching and decoding. */
  readonly buffer: Buffer;
  private lineStarts: number[] | null = null;
  private lastLine = 1;
  private remapping: { readonly starts: number[]; readonly directives: LineDirective[] } | null = null;

  constructor(
    readonly name: string,
    readonly base: Pos,
    readonly bytes: Uint8Array,
    /** The N of the Go 1.N whose syntax and directives it may use. */
    readonly release = everyRelease,
  ) {
    this.buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** The end of the file has a position too. */
  contains(pos: Pos): boolean {
    return pos >= this.base && pos <= this.base + this.bytes.length;
  }

  /** The line as an editor counts it, whatever `//line` directives say. */
  physicalLine(pos: Pos): number {
    const starts = this.lines();
    const last = this.lastLine;
    if (pos < starts[last - 1] || last === starts.length || pos >= starts[last]) {
      this.lastLine = lastAtMost(starts, pos) + 1;
    }
    return this.lastLine;
  }

  position(pos: Pos): Position {
    const line = this.physicalLine(pos);
    const column = pos - this.lines()[line - 1] + 1;
    const directive = this.directiveAt(pos);
    if (directive === null) return { file: this.name, line, column };
    const linesBelow = line - this.physicalLine(directive.start);
    const counted = linesBelow === 0 ? directive.column + pos - directive.start : column;
    return { file: directive.file, line: directive.line + linesBelow, column: directive.column === 0 ? 0 : counted };
  }

  private lines(): number[] {
    if (this.lineStarts === null) {
      const { bytes, base } = this;
      const starts = [base];
      for (let i = 0; i < bytes.length; i++) if (bytes[i] === 0x0a) starts.push(base + i + 1);
      this.lineStarts = starts;
    }
    return this.lineStarts;
  }

  private directiveAt(pos: Pos): LineDirective | null {
    if (this.remapping === null) {
      // An imported file is parsed only in part, so the directives come from a scan of their own.
      const possible =
        !this.name.endsWith(".gs") && (this.buffer.includes("//line ") || this.buffer.includes("/*line "));
      const directives = possible ? scanLineDirectives(this) : [];
      this.remapping = { starts: directives.map((directive) => directive.start), directives };
    }
    const index = lastAtMost(this.remapping.starts, pos);
    return index < 0 ? null : this.remapping.directives[index];
  }
}

/** Gives each file a range of positions of its own. */
export class FileSet {
  private readonly files: SourceFile[] = [];
  private readonly bases: Pos[] = [];
  private nextBase: Pos = 1;
  private lastFile: SourceFile | null = null;

  constructor(readonly release = everyRelease) {}

  add(name: string, bytes: Uint8Array): SourceFile {
    const file = new SourceFile(name, this.nextBase, bytes, this.release);
    this.files.push(file);
    this.bases.push(file.base);
    this.nextBase += bytes.length + 1;
    return file;
  }

  fileAt(pos: Pos): SourceFile {
    if (this.lastFile?.contains(pos)) return this.lastFile;
    if (pos < 1 || pos >= this.nextBase) throw new Error(`position ${pos} is in no file`);
    this.lastFile = this.files[lastAtMost(this.bases, pos)];
    return this.lastFile;
  }

  /** No position gives an empty name and line 0. */
  position(pos: Pos): Position {
    return pos === 0 ? { file: "", line: 0, column: 0 } : this.fileAt(pos).position(pos);
  }
}
