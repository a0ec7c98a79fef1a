// A generated program is Go text in which control characters mark what the shrinker may change: a statement can be
// dropped, and an expression replaced by another of its type. What keeps a program valid, such as the mask of an index
// or the end of a loop, stands outside the marks.

const [open, divider, close] = ["\x01", "\x02", "\x03"];

export const expression = (type: string, text: string): string => `${open}${type}${divider}${text}${close}`;

/** Also for a declaration. */
export const statement = (text: string): string => expression("", `${text}\n`);

export const unmarked = (text: string): string =>
  text.replace(new RegExp(`${open}[^${divider}]*${divider}|${close}`, "g"), "");

export interface Span {
  /** Empty for a statement. */
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly children: readonly Span[];
}

/** The outermost spans. */
export function spansOf(text: string): readonly Span[] {
  const pending: { start: number; children: Span[] }[] = [{ start: 0, children: [] }];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === open) pending.push({ start: at, children: [] });
    if (text[at] !== close) continue;
    const [{ start, children }] = pending.splice(-1);
    const type = text.slice(start + 1, text.indexOf(divider, start));
    pending[pending.length - 1].children.push({ type, start, end: at + 1, children });
  }
  return pending[0].children;
}
