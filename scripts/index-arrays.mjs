// An esbuild plugin that reads arrays by index where the source iterates over them or takes them apart. V8 follows the
// iterator protocol for both, with an object for each step and a handler for exceptions. It can optimise that away, but a
// build spends much of its time in code that is not yet optimised, and in optimising. The types say what is an array.
//
//   for (const x of xs) …                  for (let i = 0, a = xs; i < a.length; i++) { const x = a[i]; … }
//   for (const [n, x] of xs.entries()) …   likewise
//   const [x, y] = xs                      const { 0: x, 1: y } = xs
//   [x, y] = [y, x]                        { const a = y, b = x; x = a; y = b; }

import { join } from "node:path";
import { SyntaxKind } from "typescript/ast";
import { API } from "typescript/sync";

const isHole = (node) => node.kind === SyntaxKind.OmittedExpression;
const isRest = (node) => node.kind === SyntaxKind.SpreadElement || node.dotDotDotToken !== undefined;
const isList = (node, kind) => node?.kind === kind && !node.elements.some(isRest);
const isNamed = (element) => !isHole(element) && element.name !== undefined;

/** Whether each of the targets has its own expression in a literal, and no default. */
const pairsUp = (targets, source) =>
  isList(source, SyntaxKind.ArrayLiteralExpression) &&
  source.elements.length === targets.elements.length &&
  targets.elements.every((target) => !isHole(target) && (target.initializer ?? target.operatorToken) === undefined);

class Rewriter {
  constructor(file, isArray) {
    this.source = file.text;
    this.isArray = isArray;
  }

  text(node) {
    const rewritten = this.rewrite(node);
    if (rewritten !== null) return ` ${rewritten}`;
    let [text, end] = ["", node.pos];
    node.forEachChild((child) => {
      text += this.source.slice(end, child.pos) + this.text(child);
      end = child.end;
    });
    return text + this.source.slice(end, node.end);
  }

  rewrite(node) {
    switch (node.kind) {
      case SyntaxKind.ForOfStatement:
        return this.loop(node);
      case SyntaxKind.VariableDeclaration:
        return this.declaration(node);
      case SyntaxKind.ArrayBindingPattern:
        return this.pattern(node);
      case SyntaxKind.ExpressionStatement:
        return this.assignment(node.expression);
      default:
        return null;
    }
  }

  loop({ awaitModifier, initializer, expression, statement, pos }) {
    if (awaitModifier !== undefined || initializer.kind !== SyntaxKind.VariableDeclarationList) return null;
    const [index, array] = [`$index${pos}`, `$array${pos}`];
    const [{ name }] = initializer.declarations;
    const over = (source, bindings) =>
      `for (let ${index} = 0, ${array} = (${this.text(source)}); ${index} < ${array}.length; ${index}++) ` +
      `{ let ${bindings}; ${this.text(statement)} }`;
    if (this.isArray(expression)) return over(expression, `${this.text(name)} = ${array}[${index}]`);
    const method = expression.kind === SyntaxKind.CallExpression ? expression.expression : null;
    if (method?.name?.text !== "entries" || !this.isArray(method.expression)) return null;
    if (!isList(name, SyntaxKind.ArrayBindingPattern) || name.elements.filter(isNamed).length !== 2) return null;
    const [number, element] = name.elements.map((each) => this.text(each));
    return over(method.expression, `${number} = ${index}, ${element} = ${array}[${index}]`);
  }

  declaration({ name, initializer }) {
    if (!isList(name, SyntaxKind.ArrayBindingPattern) || !pairsUp(name, initializer)) return null;
    if (!name.elements.every(isNamed)) return null;
    return name.elements.map((each, at) => `${this.text(each)} = ${this.text(initializer.elements[at])}`).join();
  }

  pattern(node) {
    if (!isList(node, SyntaxKind.ArrayBindingPattern) || !this.isArray(node)) return null;
    return `{ ${node.elements.flatMap((each, at) => (isNamed(each) ? `${at}: ${this.text(each)}` : []))} }`;
  }

  assignment({ left, operatorToken, right }) {
    if (operatorToken?.kind !== SyntaxKind.EqualsToken || !isList(left, SyntaxKind.ArrayLiteralExpression)) return null;
    if (!pairsUp(left, right)) return null;
    const values = right.elements.map((each, at) => `$value${at} = ${this.text(each)}`);
    return `{ const ${values}; ${left.elements.map((each, at) => `(${this.text(each)} = $value${at});`).join(" ")} }`;
  }
}

/** `root` has the tsconfig.json. Call `close` once the bundles are made. */
export function indexArrays(root) {
  const api = new API({ cwd: root });
  const [{ program, checker }] = api.createSnapshot({ openProjects: [join(root, "tsconfig.json")] }).getProjects();
  const [verdicts, texts] = [new Map(), new Map()];
  const isArray = (node) => {
    const type = checker.getTypeAtLocation(node);
    if (!verdicts.has(type)) verdicts.set(type, checker.typeToString(type) !== "any" && checker.isArrayLikeType(type));
    return verdicts.get(type);
  };
  const load = ({ path }) => {
    if (!texts.has(path)) {
      const file = program.getSourceFile(path);
      texts.set(path, new Rewriter(file, isArray).text(file));
    }
    return { contents: texts.get(path), loader: "ts" };
  };
  return {
    plugin: { name: "index-arrays", setup: (build) => build.onLoad({ filter: /\.ts$/ }, load) },
    close: () => api.close(),
  };
}
