package read

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"unicode"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/table"
	"github.com/agentodds/agentodds/internal/text"
)

const sniffBytes = 64 << 10

func (r *reader) readInput(in input) error {
	if in.path == "-" {
		return r.readStream(r.options.Stdin, in.name(), nil)
	}
	file, err := os.Open(in.path)
	if err != nil {
		return errors.Unwrap(err) // the caller names the file
	}
	defer func() { _ = file.Close() }()
	return r.readStream(file, in.name(), file)
}

// readStream unpacks what is packed. file is in's file, if it has one.
func (r *reader) readStream(in io.Reader, source string, file *os.File) error {
	packed := &meter{in: in, reader: r}
	buffered := bufio.NewReaderSize(packed, sniffBytes)
	if startsWith(buffered, "\x1f\x8b") {
		unpacked, err := gunzip(buffered, packed)
		if err != nil {
			return err
		}
		buffered = bufio.NewReaderSize(unpacked, sniffBytes)
		file = nil
	}
	if startsWith(buffered, "PK\x03\x04") {
		return r.readZip(buffered, source, file)
	}
	return r.readText(bufio.NewReaderSize(text.Decode(buffered), sniffBytes), source)
}

func startsWith(in *bufio.Reader, magic string) bool {
	head, _ := in.Peek(len(magic))
	return string(head) == magic
}

func (r *reader) readText(in *bufio.Reader, source string) error {
	head, err := in.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	start := bytes.TrimLeftFunc(head, unicode.IsSpace)
	switch found := foreignKind(start); {
	case len(start) == 0 && err != nil:
		return unknownFormat("an empty file")
	case found != "":
		return unknownFormat(found)
	case looksLikeJSON(start):
		return r.readJSON(in, source)
	}
	hasJSON := bytes.Contains(start, []byte("\n{")) || bytes.Contains(start, []byte("\n["))
	reading, err := table.ReadCSV(in, source, r.set, r.tableOptions())
	if hasJSON && errors.Is(err, table.ErrNoRuns) {
		return unknownFormat("JSON after other text, such as a comment or a code fence, which must be removed")
	}
	if err != nil {
		return explainNoRuns(err, "text")
	}
	r.set.Sources = append(r.set.Sources, runs.Source{Name: source, Format: tableName, Reading: reading})
	return nil
}

func (r *reader) tableOptions() table.Options {
	return table.Options{Columns: r.options.Columns, Judge: r.options.Judge}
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

// foreignKind names a kind of file that is not read, or nothing.
func foreignKind(head []byte) string {
	for _, kind := range []struct{ magic, name string }{
		{"PAR1", "a Parquet file, which can be saved as CSV"},
		{"SQLite format", "an SQLite database, whose table can be saved as CSV"},
		{"\xd0\xcf\x11\xe0", "an Excel workbook, which can be saved as CSV"},
		{"\x28\xb5\x2f\xfd", "a zstd file, which must be unpacked first"},
		{"\x1f\x8b", "a gzip file inside another"},
		{"%PDF", "a PDF"},
		{"<", "XML or HTML"},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.name
		}
	}
	if len(head) > 262 && string(head[257:262]) == "ustar" {
		return "a tar archive, which must be unpacked first"
	}
	if isBinary(head) {
		return "binary data (OTLP must be JSON, not protobuf)"
	}
	return ""
}

// isBinary lets pass a stray control character, those that programs print to a
// terminal, and any below a line that could be a table's header.
func isBinary(head []byte) bool {
	const mostStrays = 2
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if len(first) > 2 && bytes.ContainsAny(first, ",;\t|") && utf8.Valid(first) && countStrays(first) == 0 {
		return false
	}
	return countStrays(head[:min(len(head), 512)]) > mostStrays
}

func countStrays(head []byte) int {
	strays := 0
	for _, b := range head {
		if b < '\a' || b > '\x0f' && b < '\x1a' {
			strays++
		}
	}
	return strays
}
