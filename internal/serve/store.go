package serve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/tui"
)

// usersFolder has a folder of plain files for each key.
const usersFolder = "users"

// folder is named by the key's SHA-256, in hex.
func (s *session) folder() string {
	sum := sha256.Sum256(s.client.PublicKey().Marshal())
	return filepath.Join(s.Data, usersFolder, hex.EncodeToString(sum[:]))
}

// stored lists the key's files, oldest first.
func (s *session) stored() (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(s.folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, s.storageError(err)
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(a.ModTime().Compare(b.ModTime()), len(a.Name())-len(b.Name()), strings.Compare(a.Name(), b.Name()))
	})
	return files, nil
}

// bytesLeft is the largest file that the key's quota has room for. It fails if that is none.
func (s *session) bytesLeft() (int64, error) {
	files, err := s.stored()
	if err != nil {
		return 0, err
	}
	left := s.limits.bytes
	for _, file := range files {
		left -= file.Size()
	}
	if int64(len(files)) >= s.limits.files || left <= 0 {
		return 0, s.quotaError()
	}
	return left, nil
}

func (s *session) quotaError() error {
	return fmt.Errorf("your quota of %d files or %d MiB is used up; nothing was deleted, so ask the server's owner for room", s.limits.files, s.limits.bytes>>20)
}

// clearStale removes what a killed server left half written.
func clearStale(dataDir string) {
	safefile.ClearStale(dataDir)
	users, _ := os.ReadDir(filepath.Join(dataDir, usersFolder))
	for _, user := range users {
		safefile.ClearStale(filepath.Join(dataDir, usersFolder, user.Name()))
	}
}

// put stores a new file durably, and returns the name that it got.
func (s *session) put(name string, data []byte) (string, error) {
	s.stores.Lock()
	defer s.stores.Unlock()
	room, err := s.bytesLeft()
	if err != nil {
		return "", err
	}
	if int64(len(data)) > room {
		return "", s.quotaError()
	}
	if err := os.MkdirAll(s.folder(), 0o700); err != nil {
		return "", s.storageError(err)
	}
	safefile.SyncDir(s.Data)
	safefile.SyncDir(filepath.Dir(s.folder()))
	path, err := safefile.CreateNumbered(filepath.Join(s.folder(), name), data, 0o600)
	if err != nil {
		return "", s.storageError(err)
	}
	s.log.Info("stored", "name", filepath.Base(path), "bytes", len(data))
	return filepath.Base(path), nil
}

// storageError logs the error, and returns it without the server's paths.
func (s *session) storageError(err error) error {
	s.log.Error("storage failed", "reason", err)
	return fmt.Errorf("the server's storage failed: %w", cmp.Or(errors.Unwrap(err), errors.New("see its log")))
}

func (s *session) save(name string, data []byte) (string, error) {
	name, err := s.put(name, data)
	command := "snapshot"
	if filepath.Ext(name) == reportEnding {
		command = "report"
	}
	return fmt.Sprintf("Saved. Fetch it with: %s %s %s > %[3]s", SSHCommand(s.client.LocalAddr().String(), ""), command, name), err
}

// SSHCommand is the command that connects to an address, as a user if one is given.
func SSHCommand(address, user string) string {
	host, port, _ := net.SplitHostPort(address)
	if user != "" {
		host = user + "@" + host
	}
	return fmt.Sprintf("ssh -p %s %s", port, host)
}

// files are the owner's library and the user's own.
func (s *session) files() (files []tui.File) {
	if s.Library != "" {
		files = s.offer(s.Library, "from this server's library")
	}
	if s.key != "" {
		files = append(files, s.offer(s.folder(), "one of your own files")...)
	}
	return files
}

// offer lists a folder's files so that they open under the read lock, and their errors do not name the folder.
// Guests get no files of runs: reading them is heavy work, and their errors may quote them.
func (s *session) offer(dir, about string) []tui.File {
	files := tui.FilesIn(dir, about, project.Options{})
	if s.key == "" {
		files = slices.DeleteFunc(files, func(f tui.File) bool { return ingest.HasEnding(f.Name) })
	}
	for i, file := range files {
		files[i].Path = ""
		files[i].Open = func(ctx context.Context, tell func(engine.Progress)) (project.Project, error) {
			p, err := s.open(ctx, file, tell)
			return s.forUser(p), withoutFolder(err, dir)
		}
	}
	return files
}

// open reads runs under a lock of their own, so that other files open meanwhile. It does not follow them, since each user's would be read again and again.
func (s *session) open(ctx context.Context, file tui.File, tell func(engine.Progress)) (p project.Project, err error) {
	done, err := s.reading.wait(ctx, file.Path)
	if err != nil {
		return p, err
	}
	source, err := project.Locate([]string{file.Path}, project.Options{AllowTour: true, Tell: tell})
	done()
	switch {
	case err != nil:
		return p, err
	case !source.AreRuns:
		return source.Open(ctx)
	case s.key == "":
		return p, fmt.Errorf("%s is no scenario, and the audience cannot open recorded runs", file.Name)
	}
	tell(engine.Progress{Stage: engine.Waiting})
	done, err = s.readingRuns.take(ctx)
	if err != nil {
		return p, err
	}
	defer done()
	tell(engine.Progress{Stage: "Reading"})
	return source.Open(ctx)
}

// forUser hides the messages, tasks and files of recorded runs from a guest.
func (s *session) forUser(p project.Project) project.Project {
	if s.key == "" && p.Tour == nil {
		return p.ForAudience()
	}
	return p
}

func withoutFolder(err error, dir string) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), filepath.Clean(dir)+string(filepath.Separator), ""))
}
