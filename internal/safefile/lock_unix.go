//go:build unix

package safefile

import (
	"errors"
	"os"
	"syscall"
)

// Lock reports false if another process has locked the file or folder. The lock lasts until the file is closed.
// A file system that has no locks is used without.
func Lock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
