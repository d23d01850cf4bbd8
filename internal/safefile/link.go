package safefile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

// descriptors is the folder in which a system shows a process's open files.
var descriptors = regexp.MustCompile(`^(/dev|/proc/.+)/fd$`)

var errDescriptor = errors.New("this names a file that is already open")

// follow returns the path that symbolic links lead to, which need not exist.
func follow(path string) (string, error) {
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
