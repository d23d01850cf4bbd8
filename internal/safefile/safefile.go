// Package safefile writes files whole or not at all, and durably.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// Name turns a title into a file name that is safe on any system and in any shell.
func Name(title string) string {
	name := notInNames.ReplaceAllString(strings.ToLower(title), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), 40)], "-"), "scenario")
}

// Create writes a new file. It fails with fs.ErrExist rather than replace one.
func Create(path string, data []byte, perm fs.FileMode) error {
	return write(path, data, perm, func(temp string) error {
		err := os.Link(temp, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Some file systems have no hard links: claim the name, then fill it.
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, perm)
		if err != nil {
			return err
		}
		return errors.Join(claim.Close(), os.Rename(temp, path))
	})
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

// Replace writes a file over any that has its name.
func Replace(path string, data []byte, perm fs.FileMode) error {
	return write(path, data, perm, func(temp string) error { return os.Rename(temp, path) })
}

func write(path string, data []byte, perm fs.FileMode, publish func(temp string) error) error {
	dir := filepath.Dir(path)
	temp, err := os.CreateTemp(dir, ".writing-*")
	if err != nil {
		return cause(path, err)
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_ = temp.Chmod(perm) // not every file system has modes
	_, err = temp.Write(data)
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = publish(temp.Name())
	}
	if err != nil {
		return cause(path, err)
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
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
