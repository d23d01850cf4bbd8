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

	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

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
	name, err := s.keep(ctx, spool.Name(), size)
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

// keep stores an upload if it opens, and returns the name that it got.
func (s *session) keep(ctx context.Context, path string, size int64) (string, error) {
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
