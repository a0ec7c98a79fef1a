// Lists, as JSON, the names that GOROOT's runtime keeps for other packages with go:linkname. A function's parameters and
// results are spelled in predeclared types that are passed as its own are.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
)

type name struct {
	Symbol     string   `json:"symbol"`
	IsVariable bool     `json:"isVariable"`
	Params     []string `json:"params"`
	Results    []string `json:"results"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func spell(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.String()
	case *types.Slice:
		return "[]byte"
	case *types.Interface:
		return "any"
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem()))
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			fields = append(fields, fmt.Sprintf("f%d %s", i, spell(t.Field(i).Type())))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	}
	return "unsafe.Pointer"
}

func spellAll(tuple *types.Tuple) []string {
	spellings := []string{}
	for variable := range tuple.Variables() {
		spellings = append(spellings, spell(variable.Type()))
	}
	return spellings
}

func main() {
	listed, positions := must(build.Import("runtime", "", 0)), token.NewFileSet()
	var files []*ast.File
	for _, file := range listed.GoFiles {
		files = append(files, must(parser.ParseFile(positions, filepath.Join(listed.Dir, file), nil, parser.ParseComments)))
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "source", nil), IgnoreFuncBodies: true}
	scope := must(config.Check("runtime", positions, files, nil)).Scope()
	var names []name
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				words := strings.Fields(comment.Text)
				if words[0] != "//go:linkname" {
					continue
				}
				found := name{Symbol: append(words, "runtime."+words[1])[2], IsVariable: true}
				if function, ok := scope.Lookup(words[1]).(*types.Func); ok {
					found.IsVariable = false
					found.Params, found.Results = spellAll(function.Signature().Params()), spellAll(function.Signature().Results())
				}
				names = append(names, found)
			}
		}
	}
	must(0, json.NewEncoder(os.Stdout).Encode(names))
}
