// Package safefile writes files whole or not at all, and durably. It follows
// symbolic links, and the umask applies to the mode of a new file.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Create writes a new file. It fails with fs.ErrExist rather than replace one.
func Create(path string, data []byte, perm fs.FileMode) error {
	target, err := follow(path)
	if err != nil {
		return cause(path, err)
	}
	return cause(path, draft{data: data, perm: perm}.write(target, linkNew))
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
		return cause(path, err)
	}
	target, err := follow(path)
	if errors.Is(err, errDescriptor) || existing != nil && !existing.Mode().IsRegular() {
		return cause(path, stream(path, data))
	}
	if err != nil {
		return cause(path, err)
	}
	d := draft{data: data, perm: perm, replaces: existing}
	if existing != nil {
		d.perm = 0o600 // until it has the group that the mode is meant for
	}
	return cause(path, d.write(target, os.Rename))
}

func stream(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return cmp.Or(err, f.Close())
}

// A draft is a file that is still to be written.
type draft struct {
	data     []byte
	perm     fs.FileMode
	replaces fs.FileInfo // or nil
}

// write fills a temporary file beside path, and has publish give it that name.
func (d draft) write(path string, publish func(temp, path string) error) error {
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

// cause reports err against the file that was asked for, not the temporary one.
func cause(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
