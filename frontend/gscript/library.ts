// The library as a program sees it. runtime-gscript/ defines each function, field and method under the same name
// with a capital first letter, and takes varargs as a slice.

import {
  anyType as any,
  arrayOf,
  boolType as bool,
  byteType,
  type ClassType,
  Entity,
  funcOf,
  intType as int,
  type LibraryPackage,
  voidType as none,
  stringType as string,
  type Type,
} from "./types.ts";

export const libraryPrefix = "gscript/";

function exported(kind: Entity["kind"], name: string, type: Type): Entity {
  const entity = new Entity(kind, name, 0, type);
  entity.goName = name[0].toUpperCase() + name.slice(1);
  return entity;
}

function func(library: LibraryPackage, result: Type, name: string, ...params: Type[]): Entity {
  return Object.assign(exported("function", name, funcOf(params, result)), { library });
}

const method = (result: Type, name: string, ...params: Type[]) => exported("method", name, funcOf(params, result));
const field = (type: Type, name: string) => exported("field", name, type);
const variadic = (entity: Entity): Entity => Object.assign(entity, { variadic: true });

function libraryClass(library: LibraryPackage, name: string, members: Entity[]): ClassType {
  const type: ClassType = { kind: "class", name, pos: 0, goName: name, library, members, constructors: [] };
  type.constructors.push(func(library, type, `New${name}`));
  return type;
}

const bytes = arrayOf(byteType);
const strings = arrayOf(string);
const values = arrayOf(any);

const linkedNode = libraryClass("core", "LinkedNode", [field(any, "value")]);
linkedNode.members.push(field(linkedNode, "next"));

const httpContext = libraryClass("web", "HttpContext", [
  field(string, "path"),
  method(none, "JSON", int, any),
  method(none, "HTML", int, any),
  method(string, "queryPath"),
  method(string, "formValue", string),
  method(string, "postFormValue", string),
  method(string, "requestBody"),
]);

export const libraryClasses: readonly ClassType[] = [
  libraryClass("core", "Map", [method(none, "put", any, any), method(any, "get", any), method(int, "getSize")]),
  linkedNode,
  libraryClass("core", "LinkedList", [
    field(linkedNode, "first"),
    field(linkedNode, "last"),
    method(none, "add", any),
    method(int, "getSize"),
    method(none, "dump"),
  ]),
  libraryClass("core", "StringBuilder", [
    method(int, "writeString", string),
    method(int, "WriteBytes", bytes),
    method(none, "grow", int),
    method(string, "String"),
  ]),
  libraryClass("core", "Strings", [method(string, "join", strings, string), method(bool, "hasPrefix", string, string)]),
  libraryClass("system", "System", [
    variadic(method(string, "command", string, strings)),
    method(none, "writeFile", string, string, int),
    method(none, "remove", string),
    method(string, "getwd"),
    method(strings, "getOSArgs"),
  ]),
  libraryClass("clock", "DateTime", [method(string, "getCurrentTime", string, string), method(int, "unix", string)]),
  httpContext,
];

export const libraryFunctions: readonly Entity[] = [
  func("core", none, "println", any),
  variadic(func("core", none, "print", values)),
  variadic(func("core", none, "printf", string, values)),
  variadic(func("core", string, "sprintf", string, values)),
  func("core", none, "assertEqual", any, any),
  func("core", bytes, "toByteArray", string),
  func("core", string, "toString", bytes),
  func("core", int, "hash", any),
  func("json", string, "JSON", any),
  func("json", any, "JSONGet", string, string),
  func("web", none, "httpHandle", string, string, funcOf([httpContext], none)),
  func("web", none, "httpRun", string),
];
