package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/study"
)

// manyLines is long enough to be cut into several chunks, and has calls whose results are in the next.
func manyLines(t *testing.T, name string) (lines []string) {
	t.Helper()
	log := slices.Collect(strings.Lines(fixture(t, name)))
	for size := 0; size < study.Size(600<<10, 1<<20); size += len(lines[len(lines)-1]) {
		lines = append(lines, log[len(lines)%len(log)])
	}
	return lines
}

// An indented line opens no chunk, so such a file is read as one stream.
func TestChunksGiveWhatOneStreamGives(t *testing.T) {
	for name := range sketches {
		if !strings.HasSuffix(name, ".jsonl") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			lines := manyLines(t, name)
			want, err := fromText(t, strings.Join(lines, " "), Options{})
			if err != nil {
				t.Fatal(err)
			}
			got := checkReads(t, strings.Join(lines, ""), Options{}, sketch(want))
			if last := len(want.Runs) - 1; got.Runs[last].Name != want.Runs[last].Name || !slices.Equal(got.Warnings, want.Warnings) {
				t.Errorf("in chunks: %s, %q\nas one: %s, %q", got.Runs[last].Name, got.Warnings, want.Runs[last].Name, want.Warnings)
			}
		})
	}
}

func TestDamageInALateChunkNamesItsLine(t *testing.T) {
	lines := manyLines(t, "chat.jsonl")
	at := len(lines) / 2
	lines[at] = "{oops}\n"
	checkRefuses(t, strings.Join(lines, ""), Options{}, fmt.Sprintf("line %d: not valid JSON", at+1))
}

func TestAListWithARecordOnEachLineIsNotCut(t *testing.T) {
	const count = 1000
	row := `{"success": true, "notes": "` + strings.Repeat("a", 1000) + `"}`
	checkReads(t, "[\n"+strings.Repeat(row+",\n", count-1)+row+"\n]", Options{}, strings.Repeat(" ok\n", count))
}

func TestNaNInAChunkIsNull(t *testing.T) {
	const row = `{"success": true, "cost": NaN}` + "\n"
	checkReads(t, strings.Repeat(row, 3), Options{}, strings.Repeat(" ok\n", 3))
}
