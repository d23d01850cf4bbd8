//go:build !unix

package safefile

import "os"

// Lock locks nothing on this system.
func Lock(*os.File) bool { return true }
