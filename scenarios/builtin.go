package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/text"
)

//go:embed builtin/*.toml tours/*.toml
var embedded embed.FS

// Default is the name of the built-in scenario that has every key at its default.
const Default = "bookstore"

// A builtinDir is a folder of embedded files. Each name starts with its position in the list:
// 01-bookstore.toml.
type builtinDir struct{ folder, noun string }

var (
	scenarioDir = builtinDir{"builtin", "scenario"}
	tourDir     = builtinDir{"tours", "tour"}
)

// Names lists the built-in scenarios.
func Names() []string { return scenarioDir.names() }

// TourNames lists the built-in tours.
func TourNames() []string { return tourDir.names() }

// Source returns the TOML of a built-in scenario, with its comments.
func Source(name string) ([]byte, error) { return scenarioDir.source(name) }

// TourSource returns the TOML of a built-in tour.
func TourSource(name string) ([]byte, error) { return tourDir.source(name) }

// Builtin returns a built-in scenario. Unlike Load, it never reads a file.
func Builtin(name string) (Scenario, error) {
	data, err := Source(name)
	if err != nil {
		return Scenario{}, err
	}
	return Parse(name, data)
}

// BuiltinTour returns a built-in tour. Unlike LoadTour, it never reads a file.
func BuiltinTour(name string) (Tour, error) {
	data, err := TourSource(name)
	if err != nil {
		return Tour{}, err
	}
	return ParseTour(name, data)
}

func (s builtinDir) files() []string {
	files, _ := fs.Glob(embedded, s.folder+"/*.toml")
	return files
}

func (s builtinDir) names() (names []string) {
	for _, file := range s.files() {
		_, name, _ := strings.Cut(nameOf(file), "-")
		names = append(names, name)
	}
	return names
}

func (s builtinDir) source(name string) ([]byte, error) {
	i := slices.IndexFunc(s.names(), func(known string) bool { return text.Fold(known) == text.Fold(name) })
	if i < 0 {
		return nil, fmt.Errorf("no built-in %s is called %q; the nearest is %s", s.noun, text.Shorten(name, 80), text.Nearest(name, s.names()))
	}
	return embedded.ReadFile(s.files()[i])
}

// read prefers a file to a built-in of the same name. It reads one byte past the size limit at most.
func read(nameOrPath string, builtins builtinDir) ([]byte, error) {
	info, statErr := os.Stat(nameOrPath)
	if statErr != nil || info.IsDir() {
		data, err := builtins.source(nameOrPath)
		switch {
		case err == nil:
			return data, nil
		case statErr == nil:
			return nil, locate(nameOrPath, errors.New("this is a folder, not a file"))
		case strings.ContainsAny(nameOrPath, `./\`):
			return nil, locate(nameOrPath, errors.Unwrap(statErr))
		}
		return nil, fmt.Errorf("no file and %w", err)
	}
	f, err := os.Open(nameOrPath)
	if err != nil {
		return nil, locate(nameOrPath, errors.Unwrap(err))
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxSnapshotSize+1))
	return data, locate(nameOrPath, err)
}
