//go:build unix

package receive

import (
	"errors"
	"os"
	"syscall"
)

// lock lasts until the file is closed. A file system that has no locks is used without.
func lock(file *os.File) error {
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return errors.New("another receiver is appending to it")
	}
	return nil
}
