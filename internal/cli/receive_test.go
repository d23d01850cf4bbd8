package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReceiveRefusesToStartUnsafely(t *testing.T) {
	t.Setenv(tokenVariable, "")
	dir := t.TempDir()
	file, token := filepath.Join(dir, "traces.jsonl"), filepath.Join(dir, "token")
	if err := os.WriteFile(token, []byte("two words\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"--listen :0":           "needs a bearer token",
		"--listen 0.0.0.0:0":    "needs a bearer token",
		"--listen 4318":         "--listen takes HOST:PORT",
		"--token-file " + token: "must hold one word",
	} {
		checkRefusedWith(t, "", "receive "+file+" "+flags, want)
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a file was left behind")
	}
	checkRefusedWith(t, "", "receive --listen 127.0.0.1:0 "+token, "something other than OTLP/JSON Lines")
}
