package project

import (
	"bytes"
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

// Locate tells a scenario or a snapshot from recorded runs. Several paths are runs, to be read as one set.
func Locate(paths []string, options Options) (s *Source, err error) {
	s = Runs(paths, options)
	switch {
	case len(paths) == 0:
		s.AreRuns = false
		s.saved.Scenario, err = scenarios.Builtin(scenarios.Default)
	case len(paths) > 1:
		err = refuseScenarios(paths)
	case paths[0] == "-":
		err = s.locateStream("stdin", options.Stdin)
	default:
		err = s.locateFile(paths[0])
	}
	return s, err
}

func (s *Source) locateFile(path string) error {
	info, missing := os.Stat(path)
	switch {
	case missing != nil:
	case !info.IsDir() && !info.Mode().IsRegular():
		return s.locatePipe(path)
	case info.Size() > scenarios.MaxSnapshotSize && !isMeantAsScenario(path, headOf(path)):
		return nil
	}
	data, err := scenarios.Read(path)
	if err == nil {
		s.saved, err = Parse(path, data)
	}
	if errors.Is(err, scenarios.ErrTour) && s.options.AllowTour {
		s.AreRuns = false
		s.saved.Tour = new(scenarios.Tour)
		*s.saved.Tour, err = scenarios.LoadTour(path)
		return err
	}
	switch {
	case err == nil, missing != nil, errors.Is(err, scenarios.ErrTour):
		s.AreRuns = false
		return err
	case info.IsDir(), ingest.HasEnding(path):
		return nil
	case isMeantAsScenario(path, headOf(path)):
		return err
	}
	s.asScenario = err
	return nil
}

// locatePipe leaves it open for the runs that it may bring, since it can be read only once.
func (s *Source) locatePipe(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	err = s.locateStream(path, file)
	if err != nil || !s.AreRuns {
		_ = file.Close()
	}
	return err
}

func (s *Source) locateStream(name string, in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, scenarios.MaxSnapshotSize+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	s.saved, err = Parse(name, data)
	if err == nil || errors.Is(err, scenarios.ErrTour) || isMeantAsScenario(name, data[:min(len(data), headBytes)]) {
		s.AreRuns = false
		return err
	}
	s.paths = []string{"-"}
	s.options.Stdin = io.MultiReader(bytes.NewReader(data), in)
	s.asScenario = err
	return nil
}

// Parse reads a scenario, or a snapshot with its runs. The source names it in errors.
func Parse(source string, data []byte) (p Project, err error) {
	p.Scenario, err = scenarios.ParseWith(source, data, p.parseRecording)
	if err == nil && p.recording != nil {
		p.Fitted = new(p.Current().Model().Settings)
	}
	return p, err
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

// isScenario reports whether a file opens as a scenario or a snapshot. It reads no pipe.
func isScenario(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := scenarios.Load(path)
	return err == nil
}

func refuseScenarios(paths []string) error {
	for _, path := range paths {
		info, missing := os.Stat(path)
		isBuiltin := missing != nil && slices.Contains(scenarios.Names(), path)
		if isBuiltin || missing == nil && info.Mode().IsRegular() && isMeantAsScenario(path, headOf(path)) {
			return fmt.Errorf("%s is a scenario or a snapshot, which opens alone; to put several side by side, use `agentodds compare`", text.Clean(path))
		}
	}
	return nil
}
