// Package safefile writes files whole or not at all, and durably. It follows
// symbolic links, and the umask applies to the mode of a new file.
package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// Create writes a new file. It fails with fs.ErrExist rather than replace one.
func Create(path string, data []byte, perm fs.FileMode) error {
	target, err := resolveLinks(path)
	if err != nil {
		return writeError(path, err)
	}
	return writeError(path, pendingFile{data: data, perm: perm}.write(target, linkNew))
}

// ReadOrCreate returns a private file's content, which is made the first time. Processes that race to make it all get the same.
func ReadOrCreate(path string, newContent func() ([]byte, error)) ([]byte, error) {
	if data, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	data, err := newContent()
	if err == nil {
		err = Create(path, data, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.ReadFile(path)
}

// linkNew gives a temporary file a name that is not taken.
func linkNew(temp, path string) error {
	err := os.Link(temp, path)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Some file systems have no hard links: claim the name, then fill it.
	claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(claim.Close(), os.Rename(temp, path))
}

// CreateNumbered is Create, but where the name is taken it tries name-2,
// name-3 and so on. It returns the path that it wrote.
func CreateNumbered(path string, data []byte, perm fs.FileMode) (string, error) {
	ext := filepath.Ext(path)
	candidate := path
	for n := 2; ; n++ {
		if _, err := os.Lstat(candidate); err != nil {
			if err := Create(candidate, data, perm); !errors.Is(err, fs.ErrExist) {
				return candidate, err
			}
		}
		candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, ext), n, ext)
	}
}

// Replace writes a file over any that has its name, and keeps that one's mode
// and owner. A device, a pipe or an open descriptor is written as it stands.
func Replace(path string, data []byte, perm fs.FileMode) error {
	existing, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeError(path, err)
	}
	target, err := resolveLinks(path)
	if errors.Is(err, errDescriptor) || existing != nil && !existing.Mode().IsRegular() {
		return writeError(path, stream(path, data))
	}
	if err != nil {
		return writeError(path, err)
	}
	d := pendingFile{data: data, perm: perm, replaces: existing}
	if existing != nil {
		d.perm = 0o600 // until it has the group that the mode is meant for
	}
	return writeError(path, d.write(target, os.Rename))
}

func stream(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return cmp.Or(err, f.Close())
}

// A pendingFile is a file that is still to be written.
type pendingFile struct {
	data     []byte
	perm     fs.FileMode
	replaces fs.FileInfo // or nil
}

// write fills a temporary file beside path, and has publish give it that name.
func (d pendingFile) write(path string, publish func(temp, path string) error) error {
	dir := filepath.Dir(path)
	ClearStale(dir)
	temp, err := Temp(dir, d.perm)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	if d.replaces != nil {
		copyOwner(temp, d.replaces)
		_ = temp.Chmod(d.replaces.Mode().Perm()) // not every file system has modes
	}
	_, err = temp.Write(d.data)
	if err := cmp.Or(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := publish(temp.Name(), path); err != nil {
		return err
	}
	SyncDir(dir)
	return nil
}

// SyncDir makes a folder's entries durable, on systems that can.
func SyncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
}

// writeError reports err against the file that was asked for, not the temporary one.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// descriptors is the folder in which a system shows a process's open files.
var descriptors = regexp.MustCompile(`^(/dev|/proc/.+)/fd$`)

var errDescriptor = errors.New("this names a file that is already open")

// resolveLinks returns the path that symbolic links lead to, which need not exist.
func resolveLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", err
		}
		if descriptors.MatchString(dir) {
			return "", errDescriptor
		}
		path = filepath.Join(dir, name)
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target // Join would cancel a link against a ".."
		}
	}
	return "", syscall.ELOOP
}

const tempPrefix = ".writing-agentodds-"

// tempName also takes in the bare random number that earlier releases used.
var tempName = regexp.MustCompile(`^\.writing-(agentodds-[A-Z2-7]{26,}|\d{6,10})$`)

// staleAfter is far longer than any write takes.
const staleAfter = time.Hour

// Temp makes a hidden file in dir, for the caller to remove. The umask applies to perm.
func Temp(dir string, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, tempPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
}

// ClearStale removes the temporary files that a killed process of this user left in dir.
func ClearStale(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !tempName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && isMine(info) && time.Since(info.ModTime()) > staleAfter {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
