//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const someRuns = `printf '{"passed": true}\n{"passed": false}\n' > runs.jsonl`

func modeOf(dir, name string) fs.FileMode { return must(os.Lstat(filepath.Join(dir, name))).Mode() }

func TestFitWritesThroughALinkAndKeepsModes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runBlock(t, dir, someRuns+`
		umask 002
		touch private.toml; chmod 600 private.toml; ln -s private.toml link.toml; ln -s new.toml dangling.toml
		agentodds fit runs.jsonl -o link.toml; agentodds run private.toml
		agentodds fit runs.jsonl -o dangling.toml; agentodds run new.toml`)
	if modeOf(dir, "private.toml") != 0o600 || modeOf(dir, "new.toml") != 0o664 || modeOf(dir, "link.toml").Type() != fs.ModeSymlink {
		t.Error(runBlock(t, dir, "ls -l"))
	}
}

func TestFitWritesToStandardOutputByName(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runBlock(t, dir, someRuns+`
		ln -s /dev/stdout runs.out
		agentodds fit runs.jsonl -o runs.toml
		agentodds fit runs.jsonl -o /dev/fd/1 | cmp - runs.toml
		agentodds fit runs.jsonl -o runs.out > redirected; cmp redirected runs.toml
		agentodds fit runs.jsonl -o /dev/fd/3 3>&1 > report | cmp - runs.toml; test -s report`)
}

func TestTheDashboardSavesUnderTheUmaskAndTheNameGiven(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := launch(t, dir, "sh", "-c", "umask 077; exec "+binary).press("", "succeed").press("SÜberprüfung\r", "Saved überprüfung.toml")
	p.press("q")
	if modeOf(dir, "überprüfung.toml") != 0o600 || !strings.Contains(runBlock(t, dir, "agentodds run überprüfung.toml"), "Überprüfung") {
		t.Error(runBlock(t, dir, "ls -l; cat *"))
	}
}
