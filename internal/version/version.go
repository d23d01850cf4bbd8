// Package version tells which build this is.
package version

import (
	"runtime/debug"
	"strings"
)

// String is the module's version, or "devel" where the build has none.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
