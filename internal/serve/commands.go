package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// command runs one of the three commands. With none, it prints the scenario's
// figures, as the dashboard does where it has no terminal.
func (s *session) command(ctx context.Context) error {
	defer s.connection.beginSession()()
	deadline := time.AfterFunc(s.limits.command, func() { s.end(fmt.Errorf("a command may take %s at most", s.limits.command)) })
	defer deadline.Stop()
	switch words := strings.Fields(s.client.RawCommand()); {
	case len(words) == 0:
		result, err := engine.Evaluate(ctx, engine.Request{Settings: s.Scenario.Settings}, nil)
		if err != nil {
			return err
		}
		return report.WriteText(s.client, report.Run(s.Scenario, result)...)
	case words[0] == "snapshot" && len(words) <= 2:
		return s.fetch(strings.Join(words[1:], ""))
	case words[0] == "snapshots" && len(words) == 1:
		return s.list()
	case words[0] == "load" && len(words) == 1:
		return s.load(ctx)
	}
	return errors.New("there is no shell here; the commands are `snapshot [NAME]`, `snapshots` and `load < FILE`")
}

// fetch only ever compares the name with those of the key's own files.
func (s *session) fetch(name string) error {
	files, err := s.stored()
	if err != nil {
		return err
	}
	for _, file := range slices.Backward(files) {
		ext := filepath.Ext(file.Name())
		if name == file.Name() || name+ext == file.Name() || name == "" && ext == ".json" {
			data, err := os.ReadFile(filepath.Join(s.folder(), file.Name()))
			if err != nil {
				return s.storageError(err)
			}
			_, err = s.client.Write(data)
			return err
		}
	}
	if name == "" {
		return errors.New("you have no snapshot yet; press s in the dashboard to save one")
	}
	return fmt.Errorf("you have no file called %q; `snapshots` lists them", text.Shorten(name, 80))
}

func (s *session) list() error {
	files, err := s.stored()
	for _, file := range files {
		fmt.Fprintf(s.client, "%-44s %s %9d bytes\n", text.Clean(file.Name()), file.ModTime().UTC().Format(time.RFC3339), file.Size())
	}
	if err == nil && len(files) == 0 {
		fmt.Fprintln(s.client.Stderr(), "You have no files yet.")
	}
	return err
}

// load stores only what it can open. A tour that names a file is refused, so
// nothing stored can reach a path on the server.
func (s *session) load(ctx context.Context) error {
	data, err := readUpload(ctx, s.client)
	if err != nil {
		return err
	}
	const source = "upload"
	sc, err := scenarios.Parse(source, data)
	name, ext := sc.Name, ".toml"
	if errors.Is(err, scenarios.ErrTour) {
		var tour scenarios.Tour
		tour, err = scenarios.ParseTour(source, data)
		name = tour.Name
	}
	if err != nil {
		return err
	}
	if plain, _ := io.ReadAll(text.Decode(bytes.NewReader(data))); json.Valid(plain) {
		ext = ".json"
	}
	name, err = s.put(safefile.Name(name)+ext, data)
	if err == nil {
		fmt.Fprintf(s.client, "Added %s. Press o in the dashboard to open it.\n", name)
	}
	return err
}

func readUpload(ctx context.Context, r io.Reader) ([]byte, error) {
	var data []byte
	read := make(chan error, 1)
	go func() { // ends when the session's channel closes
		var err error
		data, err = io.ReadAll(io.LimitReader(r, scenarios.MaxSnapshotSize+1))
		read <- err
	}()
	select {
	case err := <-read:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
