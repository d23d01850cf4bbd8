package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"unicode"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

const sniffBytes = 64 << 10

// readStream detects compression and archives, and otherwise reads text. file is in's file, if it has one.
func (r *reader) readStream(in io.Reader, source string, file *os.File) error {
	buffered := bufio.NewReader(in)
	head, err := buffered.Peek(tarHeader)
	if err != nil { // a reader need not give its error twice
		buffered = bufio.NewReader(io.MultiReader(bytes.NewReader(head), errorReader{err}))
	}
	c, isCompressed := compressionOf(head)
	switch {
	case isCompressed:
		return r.readCompressed(c, buffered, source)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return r.readArchive(buffered, source, file, r.readZip)
	case isTar(head):
		return r.readArchive(buffered, source, file, r.readTar)
	}
	r.text.Reset(text.Decode(buffered))
	return r.readText(r.text, source)
}

type errorReader struct{ err error }

func (e errorReader) Read([]byte) (int, error) { return 0, e.err }

func (r *reader) readText(in *bufio.Reader, source string) error {
	head, err := in.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) && bytes.Count(head, []byte("\n")) < 2 && !looksLikeJSON(head) {
		return errors.New("it is cut off before its first whole row")
	}
	start := bytes.TrimLeftFunc(head, unicode.IsSpace)
	switch found := unsupportedFileType(start); {
	case len(start) == 0 && err != nil:
		return damagedFileError{unknownFormat("an empty file")}
	case len(bytes.Trim(head, "\x00")) == 0:
		return damagedFileError{unknownFormat("only zero bytes")}
	case found != "":
		return unknownFormat(found)
	case looksLikeJSON(start):
		return r.readJSON(in, source)
	case r.current.logsOnly:
		return unknownFormat("text")
	}
	hasJSON := bytes.Contains(start, []byte("\n{")) || bytes.Contains(start, []byte("\n["))
	file, err := table.ReadCSV(in, source, r.set, r.tableOptions())
	if hasJSON && errors.Is(err, table.ErrNoRuns) {
		return damagedFileError{unknownFormat("JSON after other text, such as a comment or a code fence, which must be removed")}
	}
	if err != nil {
		return explainNoRuns(err, "text")
	}
	r.finishCSV(file, source)
	return nil
}

func (r *reader) finishCSV(file *table.CSV, source string) {
	readMore := func(in io.Reader, linesBefore int) error {
		err := file.ReadMore(in, linesBefore)
		if err == nil {
			r.finishCSV(file, source)
		}
		return err
	}
	reading := file.Finish(file.CanResume() && r.saveCheckpoint(readMore))
	r.set.Sources = append(r.set.Sources, runs.Source{Name: source, Format: tableName, Reading: reading})
}

func (r *reader) tableOptions() table.Options {
	return table.Options{Columns: r.options.Columns.WithReview(r.options.Judge.ReviewName), Judge: r.options.Judge, Locale: r.options.Locale}
}

func explainNoRuns(err error, kind string) error {
	if errors.Is(err, table.ErrNoRuns) {
		return unknownFormat(kind + " in which " + err.Error())
	}
	return err
}

// looksLikeJSON tells an array from a title such as "[draft] results".
func looksLikeJSON(start []byte) bool {
	if bytes.HasPrefix(start, []byte("[")) {
		inside := bytes.TrimLeftFunc(start[1:], unicode.IsSpace)
		return len(inside) == 0 || bytes.ContainsAny(inside[:1], `{[]"`)
	}
	return len(start) == 0 || start[0] == '{'
}

// unsupportedFileType describes a type of file that is not read, or returns "".
func unsupportedFileType(head []byte) string {
	for _, kind := range []struct{ magic, name string }{
		{"PAR1", "a Parquet file, which can be saved as CSV"},
		{"SQLite format", "an SQLite database, whose table can be saved as CSV"},
		{"\xd0\xcf\x11\xe0", "an old or locked Excel workbook, which can be saved as .xlsx or CSV"},
		{"\xfd7zXZ", "an xz file, which must be unpacked first"},
		{"BZh91AY", "a bzip2 file, which must be unpacked first"},
		{"7z\xbc\xaf", "a 7-Zip archive, which must be unpacked first"},
		{"%PDF", "a PDF"},
		{"# aider chat started", "a chat history of Aider's, which is not read"},
		{"<", "XML or HTML"},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.name
		}
	}
	if isBinary(head) {
		return "binary data (OTLP must be JSON, not protobuf)"
	}
	return ""
}

// isBinary allows a few control characters, those of terminal output, and any after a line that could be a table's
// header.
func isBinary(head []byte) bool {
	const mostControls = 2
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if len(first) > 2 && bytes.ContainsAny(first, ",;\t|") && utf8.Valid(first) && countControls(first) == 0 {
		return false
	}
	return countControls(head[:min(len(head), 512)]) > mostControls
}

func countControls(head []byte) int {
	controls := 0
	for _, b := range head {
		if b < '\a' || b > '\x0f' && b < '\x1a' {
			controls++
		}
	}
	return controls
}
