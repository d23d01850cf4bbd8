package cli

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/study"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "agentodds" { // which a script runs, with flags of its own
		study.CollectSeldom()
	}
	testscript.Main(m, map[string]func(){"agentodds": func() {
		os.Exit(Run(budget.With(context.Background(), study.SmallBudget), os.Args[1:], Streams{os.Stdin, os.Stdout, os.Stderr}))
	}})
}

// In the scripts, "exit N ARGS…" runs a command line in process and checks its status.
func TestScripts(t *testing.T) {
	fixtures, err := filepath.Abs(filepath.Join("testdata", "format1"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error { env.Setenv("FORMAT1", fixtures); return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exit": func(ts *testscript.TestScript, _ bool, args []string) {
			for i, arg := range args {
				if _, err := os.Stat(ts.MkAbs(arg)); err == nil && filepath.Ext(arg) != "" {
					args[i] = ts.MkAbs(arg)
				}
			}
			ctx := study.Context(t)
			if ts.Getenv("BUDGET") == "whole" {
				ctx = t.Context()
			}
			if status := Run(ctx, args[1:], Streams{strings.NewReader(""), ts.Stdout(), ts.Stderr()}); strconv.Itoa(status) != args[0] {
				ts.Fatalf("the exit status is %d", status)
			}
		}},
	})
}
