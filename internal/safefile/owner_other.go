//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// These systems have no owner in a file's information.

func isMine(fs.FileInfo) bool { return true }

func copyOwner(*os.File, fs.FileInfo) {}
