package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// command runs one of the commands. With none, it prints the scenario's
// figures, as the dashboard does where it has no terminal.
func (s *session) command(ctx context.Context) error {
	defer s.connection.beginSession()()
	deadline := time.AfterFunc(s.limits.command, func() { s.end(fmt.Errorf("a command may take %s at most", s.limits.command)) })
	defer deadline.Stop()
	switch words := strings.Fields(s.client.RawCommand()); {
	case len(words) == 0 && s.Project.Replay.IsSet() && s.Project.Replays().Now.Err == nil:
		return render.Write(s.client, render.Text, answer.Replay(s.Project.Replays(), nil))
	case len(words) == 0:
		p, err := s.Project.Fit(ctx, nil)
		if err != nil {
			return err
		}
		result, err := engine.Evaluate(ctx, p.Request(), nil)
		if err != nil {
			return err
		}
		return render.Write(s.client, render.Text, answer.Run(p, result))
	case words[0] == "snapshot":
		return s.fetchSnapshot(ctx, strings.Join(words[1:], " "))
	case words[0] == "report":
		return s.fetchReport(strings.Join(words[1:], " "))
	case words[0] == "snapshots" && len(words) == 1:
		return s.list()
	case words[0] == "load" && len(words) == 1:
		return s.load(ctx)
	}
	return errors.New("there is no shell here; the commands are `snapshot [NAME]`, `report [NAME]`, `snapshots` and `load < FILE`")
}

func (s *session) list() error {
	files, err := s.stored()
	for _, file := range files {
		const nameWidth = 44
		name := text.Clean(file.Name())
		padding := strings.Repeat(" ", max(nameWidth-ansi.StringWidth(name), 0))
		fmt.Fprintf(s.client, "%s %s %9d bytes\n", name+padding, file.ModTime().UTC().Format(time.RFC3339), file.Size())
	}
	if err == nil && len(files) == 0 {
		fmt.Fprintln(s.client.Stderr(), "You have no files yet.")
	}
	return err
}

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

// load takes an upload to disk first, so that it needs no memory while it arrives.
func (s *session) load(ctx context.Context) error {
	room, err := s.bytesLeft()
	if err != nil {
		return err
	}
	safefile.ClearStale(s.Data)
	spool, err := safefile.Temp(s.Data, 0o600)
	if err != nil {
		return s.storageError(err)
	}
	defer func() {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}()
	size, err := s.receive(ctx, spool, min(room, scenarios.MaxSnapshotSize)+1)
	if err != nil {
		return err
	}
	if size > room {
		return s.quotaError()
	}
	name, err := s.storeUpload(ctx, spool.Name(), size)
	if err == nil {
		fmt.Fprintf(s.client, "Added %s. Press o in the dashboard to open it.\n", name)
	}
	return err
}

// receive copies at most that many bytes from the client.
func (s *session) receive(ctx context.Context, to *os.File, most int64) (int64, error) {
	var size int64
	copied := make(chan error, 1)
	go func() { // ends when the session's channel closes
		var err error
		size, err = io.Copy(to, io.LimitReader(s.client, most))
		copied <- err
	}()
	select {
	case err := <-copied:
		if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
			err = s.storageError(err)
		}
		return size, err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// storeUpload stores an upload if it opens, and returns the name that it got.
func (s *session) storeUpload(ctx context.Context, path string, size int64) (string, error) {
	done, err := s.reading.wait(ctx, path)
	if err != nil {
		return "", err
	}
	defer done()
	// The key's other uploads may have taken the room meanwhile.
	if room, err := s.bytesLeft(); err != nil || size > room {
		return "", cmp.Or(err, s.quotaError())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", s.storageError(err)
	}
	title, err := titleOf(data)
	if err != nil {
		return "", err
	}
	return s.put(safefile.Name(title)+extensionOf(data), data)
}

// titleOf opens a scenario, a snapshot or a tour for its name. A tour that names
// a file is refused, so nothing stored can reach a path on the server.
func titleOf(data []byte) (string, error) {
	const source = "upload"
	sc, err := project.Parse(source, data)
	if errors.Is(err, scenarios.ErrTour) {
		tour, err := scenarios.ParseTour(source, data)
		return tour.Name, err
	}
	return sc.Name, err
}

func extensionOf(data []byte) string {
	if plain, _ := io.ReadAll(text.Decode(bytes.NewReader(data))); json.Valid(plain) {
		return ".json"
	}
	return ".toml"
}
