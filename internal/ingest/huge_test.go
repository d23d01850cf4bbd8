package ingest

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

func TestAHugeRecordIsRefusedAtTheLimit(t *testing.T) {
	for _, start := range []string{`[{"traj": [{"content": "`, "task,success\n"} {
		filler := &endless{pattern: bytes.Repeat([]byte("x"), 1<<16)}
		_, err := Read(t.Context(), []string{"-"}, Options{Stdin: io.MultiReader(strings.NewReader(start), filler)})
		if !errors.Is(err, jsonstream.ErrTooLarge) || filler.taken > jsonstream.MaxRecord+1<<20 {
			t.Errorf("after %d bytes: %v", filler.taken, err)
		}
	}
}
