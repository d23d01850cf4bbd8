package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

// The header of an if or a switch may declare a name, and do nothing else. No
// linter that we run checks that.
func TestNoHeaderHidesASideEffect(t *testing.T) {
	files := token.NewFileSet()
	check := func(node ast.Node) bool {
		var header ast.Stmt
		switch node := node.(type) {
		case *ast.IfStmt:
			header = node.Init
		case *ast.SwitchStmt:
			header = node.Init
		}
		if assignment, ok := header.(*ast.AssignStmt); header != nil && (!ok || assignment.Tok != token.DEFINE) {
			t.Errorf("%s: make this a statement of its own", files.Position(header.Pos()))
		}
		return true
	}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
