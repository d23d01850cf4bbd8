//go:build !unix

package receive

import "os"

func lock(*os.File) error { return nil }
