package ingest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

func TestACutOffFileGivesItsWholeRecords(t *testing.T) {
	cutAt := func(name, mark string) string {
		input := fixture(t, name)
		return input[:strings.LastIndex(input, mark)]
	}
	for input, want := range map[string]string{
		cutAt("tau.json", "overdue"):          "0 ok renew0! find_card1 +renew0\n0 wrong\n",
		cutAt("tau2.json", "infra"):           "library/a ok search0 hold1! +hold1 140t $0.75\n",
		cutAt("inspect.json", "NaN"):          "loans/1 ok search0! +search0 300t $0\nloans/1 wrong\n",
		cutAt("otlp.jsonl", "402"):            " ? search0! +search0 140t $0\nleft out trace b0\n",
		"{\"success\": 1}\n{\"succ\n":         " ok\n",
		"{\"success\": 1}\n{\"success\": tr":  " ok\n",
		"task,trial,success\na,1,true\nb,1":   "a ok\nleft out line 3\n",
		"task,trial,success\na,1,true\nb,1,p": "a ok\nleft out line 3\n",
	} {
		checkWarns(t, checkReads(t, input, Options{}, want), "cut off")
	}
	for _, name := range []string{"attempts.csv", "attempts.jsonl"} {
		packed := gzipped(fixture(t, name))
		checkWarns(t, checkReads(t, packed[:len(packed)-4], Options{}, attemptsSketch), "cut off")
	}
}

func TestUnknownFormatsSayWhatWasFound(t *testing.T) {
	for input, found := range map[string]string{
		"":                             "an empty file",
		"<html>":                       "XML or HTML",
		"\n\x8a\x03\n\x00\x12\x00\x00": "binary data",
		`{"name": "x", "version": 2}`:  `JSON in which no column holds an outcome, a step or a tool: the columns are "version" and "name"`,
		"[]":                           "JSON without a whole object",
		zipped(zip.Store, "word/document.xml", "", "[Content_Types].xml", ""): "an office document",
		zipped(zip.Store, "a.txt", ""):                                        "a ZIP archive with no file of runs in it",
	} {
		checkRefuses(t, input, Options{}, "found "+found)
		checkRefuses(t, input, Options{}, "The formats are τ-bench")
	}
}

func TestDamageNamesItsPlace(t *testing.T) {
	checkRefuses(t, "{\"success\": 1}\n{\"success\": oops}\n{\"success\": 1}\n", Options{}, "stdin: line 2: not valid JSON")
	checkRefuses(t, `{"simulations": [{"messages": 3}]}`, Options{}, "/simulations/0/messages holds a value of the wrong type")
	checkRefuses(t, zipped(zip.Store, "xl/workbook.xml", ""), Options{}, "the workbook is damaged")
	checkRefuses(t, evalLog(zip.Deflate)[:200], Options{}, "ZIP archive is cut off or damaged")
	checkRefuses(t, `{"a":`+strings.Repeat("[", jsonstream.MaxDepth), Options{}, "deeper than the limit of 1,000 levels")
}

// endless repeats its bytes for ever, and counts what was taken.
type endless struct {
	pattern []byte
	taken   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.pattern[e.taken%len(e.pattern):])
	e.taken += n
	return n, nil
}

// declaring makes an Inspect log whose samples claim to unpack to these sizes.
func declaring(sizes ...uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	_, _ = w.Create("header.json")
	for i, size := range sizes {
		_, _ = w.CreateRaw(&zip.FileHeader{Name: "samples/" + string(rune('a'+i)) + ".json", UncompressedSize64: size})
	}
	_ = w.Close()
	return out.String()
}

func TestArchivesThatUnpackTooFarAreRefused(t *testing.T) {
	checkRefuses(t, declaring(65<<20), Options{}, "samples/a.json: a record is larger than the limit of 64 MiB")
	checkRefuses(t, declaring(60<<20, 60<<20, 60<<20), Options{}, "unpacks past the limit")

	for pattern, most := range map[string]int64{"a": freeUnpacked, "1\n": 2 * freeRecords} {
		bomb := &budgetReader{in: &endless{pattern: bytes.Repeat([]byte(pattern), 1<<16)}, budget: &budget{packed: 1000}}
		if n, err := io.Copy(io.Discard, bomb); !errors.Is(err, errUnpacksTooFar) || n > most+1<<16 {
			t.Errorf("%q, after %d bytes: %v", pattern, n, err)
		}
	}
}
