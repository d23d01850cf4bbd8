// Package load opens whatever a user names in place of a scenario: a scenario,
// a snapshot, or recorded runs, which it fits.
package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Slow is the error for a file that takes too long to open at once, and the way to open it.
type Slow interface {
	error
	// Open tells progress how far it is, in a few words.
	Open(ctx context.Context, progress func(string)) (scenarios.Scenario, error)
}

// File returns a scenario or a snapshot. For recorded runs, its error is an *Unread. "-" is stdin.
func File(path string, stdin io.Reader) (scenarios.Scenario, error) {
	if path == "-" {
		return stream("stdin", stdin)
	}
	info, missing := os.Stat(path)
	if missing == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return pipe(path)
	}
	if missing == nil && info.Size() > scenarios.MaxSnapshotSize && !isMeantAsScenario(path, headOf(path)) {
		return scenarios.Scenario{}, &Unread{Paths: []string{path}}
	}
	sc, err := scenarios.Load(path)
	switch {
	case err == nil, missing != nil, errors.Is(err, scenarios.ErrTour):
		return sc, err
	case info.IsDir(), ingest.HasEnding(path):
		return sc, &Unread{Paths: []string{path}}
	case isMeantAsScenario(path, headOf(path)):
		return sc, err
	}
	return sc, &Unread{Paths: []string{path}, asScenario: err}
}

// pipe can be read only once, so it is left open for the runs that it may bring.
func pipe(path string) (scenarios.Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return scenarios.Scenario{}, err
	}
	sc, err := stream(path, file)
	if !errors.As(err, new(*Unread)) {
		_ = file.Close()
	}
	return sc, err
}

func stream(name string, in io.Reader) (scenarios.Scenario, error) {
	data, err := io.ReadAll(io.LimitReader(in, scenarios.MaxSnapshotSize+1))
	if err != nil {
		return scenarios.Scenario{}, fmt.Errorf("%s: %w", name, err)
	}
	sc, err := scenarios.Parse(name, data)
	if err == nil || errors.Is(err, scenarios.ErrTour) || isMeantAsScenario(name, data[:min(len(data), headBytes)]) {
		return sc, err
	}
	return sc, &Unread{Paths: []string{"-"}, stdin: io.MultiReader(bytes.NewReader(data), in), asScenario: err}
}

const headBytes = 4 << 10

func headOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(text.Decode(file), headBytes)) // the reader that follows reports any error
	return head
}

// isMeantAsScenario tells a broken scenario or snapshot, whose own error helps most, from what may be runs.
func isMeantAsScenario(path string, head []byte) bool {
	has := func(key string) bool { return bytes.Contains(head, []byte(`"`+key+`"`)) }
	return strings.EqualFold(filepath.Ext(path), ".toml") || has("format") && (has("inputs") || has("metrics") || has("estimates"))
}

// isScenario is of a file that opens as a scenario or a snapshot. It reads no pipe.
func isScenario(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := scenarios.Load(path)
	return err == nil
}

// Several takes paths as runs to be read together, and returns an *Unread unless one is plainly a scenario.
func Several(paths []string) error {
	for _, path := range paths {
		info, missing := os.Stat(path)
		isBuiltin := missing != nil && slices.Contains(scenarios.Names(), path)
		if isBuiltin || missing == nil && info.Mode().IsRegular() && isMeantAsScenario(path, headOf(path)) {
			return fmt.Errorf("%s is a scenario or a snapshot, which opens alone; to put several side by side, use `agentodds compare`", text.Clean(path))
		}
	}
	return &Unread{Paths: paths}
}
