package safefile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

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
