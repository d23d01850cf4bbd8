package serve

import (
	"cmp"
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

	"github.com/agentodds/agentodds/internal/safefile"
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

// storageError keeps the server's paths for its log.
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
