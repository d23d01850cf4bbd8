package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
)

const reportEnding = ".html"

// A match says whether a stored file is the one that was asked for. A name is only ever compared, and never opened.
type match func(file string) bool

func stemOf(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }

// byName matches a file's name with or without its ending: first exactly, and then in any case.
func byName(name string) []match {
	return []match{
		func(file string) bool { return name == file || name == stemOf(file) },
		func(file string) bool { return safefile.SameName(name, file) || safefile.SameName(name, stemOf(file)) },
	}
}

// fetchSnapshot sends one of the key's files that is no report, or with no name its newest snapshot.
func (s *session) fetchSnapshot(ctx context.Context, name string) error {
	if name == "" {
		isSnapshot := func(file string) bool { return filepath.Ext(file) == ".json" }
		return s.send(errors.New("you have no snapshot yet; press s in the dashboard to save one"), false, isSnapshot)
	}
	byTitle := func(file string) bool {
		title := s.storedTitle(ctx, file)
		return safefile.SameName(name, title) || safefile.SameName(name, title+filepath.Ext(file))
	}
	return s.send(noSuch("file", name), false, append(byName(name), byTitle)...)
}

// fetchReport sends the report of that name, or the newest of that scenario, or with no name the newest of all.
func (s *session) fetchReport(name string) error {
	if name == "" {
		return s.send(errors.New("you have no report yet; press E in the dashboard to write one"), true, func(string) bool { return true })
	}
	ofScenario := func(file string) bool { return strings.HasPrefix(file, safefile.Name(name)+"-report-") }
	return s.send(noSuch("report", name), true, append(byName(name), ofScenario)...)
}

func noSuch(kind, name string) error {
	return fmt.Errorf("you have no %s called %q; `snapshots` lists them", kind, text.Shorten(name, 80))
}

// send sends the newest file that the earliest match fits, among the reports or among the other files.
func (s *session) send(missing error, isReport bool, matches ...match) error {
	files, err := s.stored()
	if err != nil {
		return err
	}
	for _, fits := range matches {
		for _, file := range slices.Backward(files) {
			if (filepath.Ext(file.Name()) == reportEnding) == isReport && fits(file.Name()) {
				return s.copyOut(file.Name())
			}
		}
	}
	return missing
}

func (s *session) copyOut(name string) error {
	file, err := os.Open(filepath.Join(s.folder(), name))
	if err != nil {
		return s.storageError(err)
	}
	defer func() { _ = file.Close() }()
	_, err = io.Copy(s.client, file)
	return err
}

// storedTitle is the name inside a file, or "" if that cannot be read.
func (s *session) storedTitle(ctx context.Context, file string) string {
	path := filepath.Join(s.folder(), file)
	done, err := s.reading.wait(ctx, path)
	if err != nil {
		return ""
	}
	defer done()
	data, _ := os.ReadFile(path)
	title, _ := titleOf(data)
	return title
}
