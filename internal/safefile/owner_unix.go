//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

func isMine(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

// copyOwner gives f the group and the owner of another file, as far as this user may.
func copyOwner(f *os.File, from fs.FileInfo) {
	const unchanged = -1
	stat := from.Sys().(*syscall.Stat_t)
	_ = f.Chown(unchanged, int(stat.Gid))
	_ = f.Chown(int(stat.Uid), unchanged)
}
