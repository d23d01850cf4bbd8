package lazyjson

import (
	"hash/maphash"
	"sync/atomic"
)

// recentNames holds names by their hash. A file has the same few on every line, and making a string of each anew is a
// tenth of the time that reading takes.
var recentNames [4096]atomic.Pointer[string]

var nameSeed = maphash.MakeSeed()

// asName is Text for the name of a member.
func (v Value) asName() string {
	const longestKept = 48
	slot := &recentNames[maphash.Bytes(nameSeed, v)%uint64(len(recentNames))]
	if known := slot.Load(); known != nil && *known == string(v[1:len(v)-1]) {
		return *known
	}
	name := v.Text()
	if len(name) == len(v)-len(`""`) && len(name) <= longestKept { // with an escape, it would not be found by its text
		slot.Store(new(name))
	}
	return name
}
