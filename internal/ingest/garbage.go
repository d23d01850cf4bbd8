package ingest

import (
	"runtime/debug"
	"sync"
)

// readingGCPercent holds the peak of a large read to about one and a half times what it keeps, and not twice.
const readingGCPercent = 50

// reads counts those under way, since a server may have several and the collector has one setting.
var reads struct {
	sync.Mutex
	count, usualPercent int
}

// collectOften has garbage collected more often until done is called. A lower GOGC, or GOGC=off, stands.
func collectOften() (done func()) {
	reads.Lock()
	defer reads.Unlock()
	if reads.count == 0 {
		reads.usualPercent = debug.SetGCPercent(readingGCPercent)
		debug.SetGCPercent(min(reads.usualPercent, readingGCPercent))
	}
	reads.count++
	return func() {
		reads.Lock()
		defer reads.Unlock()
		reads.count--
		if reads.count == 0 {
			debug.SetGCPercent(reads.usualPercent)
		}
	}
}
