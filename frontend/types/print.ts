// Types as messages show them. Names of packages other than `from` are qualified.

import { quote } from "../constant/index.ts";
import type { ChanType, FuncType, InterfaceType, Term, Type } from "./model.ts";
import type { Package, VarObj } from "./objects.ts";

export function typeString(type: Type, from: Package | null = null): string {
  switch (type.kind) {
    case "basic":
      return type.name;
    case "typeParam":
      return type.obj.name;
    case "named": {
      const { pkg, name } = type.obj;
      const args = type.typeArgs.length === 0 ? "" : `[${listString(type.typeArgs, from)}]`;
      return pkg === null || pkg === from ? name + args : `${pkg.name}.${name}${args}`;
    }
    case "pointer":
      return `*${typeString(type.elem, from)}`;
    case "slice":
      return `[]${typeString(type.elem, from)}`;
    case "array":
      return `[${type.length}]${typeString(type.elem, from)}`;
    case "map":
      return `map[${typeString(type.key, from)}]${typeString(type.elem, from)}`;
    case "chan":
      return chanString(type, from);
    case "struct":
      return `struct{${type.fields.map((field) => fieldString(field, from)).join("; ")}}`;
    case "func":
      return `func${signatureString(type, from)}`;
    case "interface":
      return interfaceString(type, from);
    case "tuple":
      return `(${listString(type.types, from)})`;
  }
}

function listString(types: readonly Type[], from: Package | null): string {
  return types.map((type) => typeString(type, from)).join(", ");
}

function chanString({ dir, elem }: ChanType, from: Package | null): string {
  const text = typeString(elem, from);
  if (dir !== "both") return dir === "send" ? `chan<- ${text}` : `<-chan ${text}`;
  return elem.kind === "chan" && elem.dir === "recv" ? `chan (${text})` : `chan ${text}`;
}

function fieldString(field: VarObj, from: Package | null): string {
  const tag = field.tag === "" ? "" : ` ${quote(field.tag)}`;
  return `${field.embedded ? "" : `${field.name} `}${typeString(field.type, from)}${tag}`;
}

function variablesString(variables: readonly VarObj[], variadic: boolean, from: Package | null): string {
  const items = variables.map(({ name, type }, index) => {
    const spread = variadic && index === variables.length - 1 && type.kind === "slice";
    const text = spread ? `...${typeString(type.elem, from)}` : typeString(type, from);
    return name === "" ? text : `${name} ${text}`;
  });
  return `(${items.join(", ")})`;
}

/** A function type without the keyword. */
export function signatureString(type: FuncType, from: Package | null): string {
  const typeParams = type.typeParams.map((param) => `${param.obj.name} ${typeString(param.constraint, from)}`);
  const head =
    (typeParams.length === 0 ? "" : `[${typeParams.join(", ")}]`) + variablesString(type.params, type.variadic, from);
  const { results } = type;
  if (results.length === 0) return head;
  if (results.length === 1 && results[0].name === "") return `${head} ${typeString(results[0].type, from)}`;
  return `${head} ${variablesString(results, false, from)}`;
}

export function termsString(terms: readonly Term[], from: Package | null): string {
  return terms.map((term) => (term.tilde ? "~" : "") + typeString(term.type, from)).join(" | ");
}

function interfaceString(type: InterfaceType, from: Package | null): string {
  const elements = [
    ...type.declaredMethods.map((method) => method.name + signatureString(method.type, from)),
    ...type.embedded.map((union) => termsString(union, from)),
  ];
  if (elements.length === 0) return "any";
  return type.implicit ? elements[0] : `interface{${elements.join("; ")}}`;
}
