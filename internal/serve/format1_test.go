package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
)

const format1 = "../cli/testdata/format1/"

func storedKey(name string) gossh.Signer {
	return must(gossh.ParsePrivateKey(must(os.ReadFile(format1 + "clients/" + name))))
}

// format1Rig serves a copy of the data folder that the first release wrote.
func format1Rig(t *testing.T) *rig {
	data := t.TempDir()
	if err := os.CopyFS(data, os.DirFS(format1+"server")); err != nil {
		t.Fatal(err)
	}
	return startRig(t, data, storedKey("first"), storedKey("second"))
}

func TestAFormat1DataFolderKeepsItsHostKeyAndItsFiles(t *testing.T) {
	t.Parallel()
	r := format1Rig(t)
	if r.Fingerprint != "SHA256:rlLz2SJP82pZmdktKGl4Ed1rP/WgJKPKcVKfkG+Unno" {
		t.Errorf("the host key is %s", r.Fingerprint)
	}
	for key, names := range map[gossh.Signer][]string{
		r.first:  {"bookstore-20261225-091711.json", "every-field.toml", "weak-detector.toml", "weak-detector-2.toml"},
		r.second: {"every-key.toml"},
	} {
		c := r.as("a", key)
		if listed := must(c.run("snapshots", "")); strings.Count(listed, "\n") != len(names) {
			t.Errorf("want %q, got\n%s", names, listed)
		}
		for _, name := range names {
			stored := must(filepath.Glob(format1 + "server/users/*/" + name))[0]
			if must(c.run("snapshot "+name, "")) != string(must(os.ReadFile(stored))) {
				t.Errorf("%s is not as it was stored", name)
			}
		}
	}
}

func TestAFormat1DataFolderOpensInTheDashboard(t *testing.T) {
	t.Parallel()
	const openLast, up = "o\x1b[F", "k"
	r := format1Rig(t)
	w := r.as("a", r.first).dashboard()
	w.press(openLast+"\r", "73.1% succeed", "▼ 8.0", "bookstore 81.1%")
	w.press(openLast+up+"\r", "Opened weak-detector.toml", "73.1% succeed")
	w.press(openLast+strings.Repeat(up, 3)+"\r", "every field", "67.0%")
	r.as("b", r.second).dashboard().press(openLast+"\r", "every key").press("3]", "Observed in 200 runs")
}
