// Reads a regular expression in the syntax of Go's regexp, which differs from JavaScript's in a few forms.

import { messageOf, UserError } from "../errors.ts";

const namedClasses: Readonly<Record<string, string>> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: "\\x00-\\x7f",
  blank: "\\t ",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: "\\t-\\r ",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};

const respelled: Readonly<Record<string, string>> = { "\\A": "^", "\\z": "$", "\\a": "\\x07", "(?P<": "(?<" };
const differingForm = /\\Q(.*?)(?:\\E|$)|\[:(\^?\w+):\]|\\[pPC]|\\x\{|\\.|\(\?P<|(?<=\[\^?)\]/gs;

/** `source` names where the text came from. A form that would mean something else in JavaScript is refused. */
export function parseGoPattern(text: string, source: string): RegExp {
  const [heading, flags = ""] = /^\(\?([ims]+)\)/.exec(text) ?? [""];
  const respell = (form: string, literal?: string, name?: string): string => {
    if (literal !== undefined) return literal.replace(/\W/g, "\\$&");
    if (name !== undefined && Object.hasOwn(namedClasses, name)) return namedClasses[name];
    if (name !== undefined || /^\\([pPC]|x\{)$/.test(form)) throw new Error(`${form} is not supported`);
    return form === "]" ? "\\]" : (respelled[form] ?? form);
  };
  try {
    return new RegExp(text.slice(heading.length).replace(differingForm, respell), flags);
  } catch (error) {
    throw new UserError(`cannot read the pattern in ${source}: ${messageOf(error)}`);
  }
}
