package quietinit

import (
	"os"
	"testing"
)

func TestTERMIsDumbUntilRestored(t *testing.T) {
	if got := os.Getenv("TERM"); got != "dumb" {
		t.Errorf("after init TERM is %q", got)
	}
	t.Setenv("TERM", "dumb") // for its cleanup
	term, wasSet = "xterm", true
	Restore()
	if got := os.Getenv("TERM"); got != "xterm" {
		t.Errorf("TERM is restored to %q", got)
	}
	wasSet = false
	Restore()
	if got, isSet := os.LookupEnv("TERM"); isSet {
		t.Errorf("TERM was not set, and is now %q", got)
	}
}
