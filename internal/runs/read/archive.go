package read

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/agentodds/agentodds/internal/runs/jsonstream"
	"github.com/agentodds/agentodds/internal/text"
)

// An archive may unpack to freeUnpacked whatever its size, and beyond that to
// mostRatio times its size, up to mostUnpacked. Real logs pack 5 to 50 times.
const (
	freeUnpacked = 128 << 20
	mostRatio    = 300
	mostUnpacked = 64 << 30
)

// Tiny records take far more memory than bytes, so a gzip file may also hold only
// freeRecords lines and objects, and beyond that mostRecordRatio for each of its bytes.
const (
	freeRecords     = 2_000_000
	mostRecordRatio = 20
)

var (
	errUnpacksTooFar = errors.New("the archive unpacks past the limit")
	errTooManyBytes  = fmt.Errorf("%w, which is 300 times its own size (at least 128 MiB, at most 64 GiB); "+
		"if you trust it, unpack it first", errUnpacksTooFar)
	errTooManyRecords = fmt.Errorf("%w, which is 20 lines or objects for each of its own bytes (at least 2 million); "+
		"if you trust it, unpack it first", errUnpacksTooFar)
)

func unpackLimit(packed int64) int64 {
	return min(max(freeUnpacked, mostRatio*packed), mostUnpacked)
}

// meter counts the bytes of an input, shows progress and stops when asked to.
type meter struct {
	in     io.Reader
	reader *reader
	bytes  int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.reader.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Read(p)
	m.bytes += int64(n)
	m.reader.advance(int64(n))
	return n, err
}

func (r *reader) advance(bytes int64) {
	r.done += bytes
	if r.options.Progress != nil {
		r.options.Progress(r.done, r.total)
	}
}

// unpacker holds a gzip stream to the limit.
type unpacker struct {
	in             io.Reader
	packed         *meter
	bytes, records int64
}

func gunzip(in io.Reader, packed *meter) (io.Reader, error) {
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, fmt.Errorf("the gzip file is damaged: %w", err)
	}
	return &unpacker{in: unpacked, packed: packed}, nil
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.bytes > unpackLimit(u.packed.bytes) {
		return 0, errTooManyBytes
	}
	if u.records > max(freeRecords, mostRecordRatio*u.packed.bytes) {
		return 0, errTooManyRecords
	}
	n, err := u.in.Read(p)
	u.bytes += int64(n)
	u.records += int64(bytes.Count(p[:n], []byte("\n")) + bytes.Count(p[:n], []byte("{")))
	return n, err
}

// readZip needs to seek, so a stream goes through a temporary file.
func (r *reader) readZip(in io.Reader, source string, file *os.File) error {
	if file != nil {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return r.readArchive(file, info.Size(), source)
		}
	}
	spool, err := os.CreateTemp("", "agentodds-*.eval")
	if err != nil {
		return err
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()
	size, err := io.Copy(spool, in)
	if err != nil {
		return err
	}
	return r.readArchive(spool, size, source)
}

func (r *reader) readArchive(in io.ReaderAt, size int64, source string) error {
	archive, err := zip.NewReader(in, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the ZIP archive is cut off or damaged: %w", err)
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	// A name can come twice when a sample was run again; the later one counts.
	entries := map[string]*zip.File{}
	for _, entry := range archive.File {
		entries[entry.Name] = entry
	}
	header := entries["header.json"]
	if header == nil {
		header = entries["_journal/start.json"]
	}
	switch {
	case entries["xl/workbook.xml"] != nil || entries["content.xml"] != nil:
		return unknownFormat("a spreadsheet workbook, which can be saved as CSV")
	case header == nil:
		return unknownFormat("a ZIP archive that is not an Inspect log, and must be unpacked first")
	}
	samples := slices.DeleteFunc(slices.Clone(archive.File), func(entry *zip.File) bool {
		return entries[entry.Name] != entry || !strings.HasPrefix(entry.Name, "samples/") || !strings.HasSuffix(entry.Name, ".json")
	})
	if err := checkSizes(append(samples, header), size); err != nil {
		return err
	}
	return r.readEval(header, samples, source)
}

// checkSizes goes by the sizes that the archive declares, which archive/zip holds it to.
func checkSizes(entries []*zip.File, packed int64) error {
	var unpacked int64
	for _, entry := range entries {
		if entry.UncompressedSize64 > jsonstream.MaxRecord {
			return fmt.Errorf("%s: %w", text.Clean(entry.Name), jsonstream.ErrTooLarge)
		}
		unpacked += int64(entry.UncompressedSize64)
	}
	if unpacked > unpackLimit(packed) {
		return errTooManyBytes
	}
	return nil
}

// readEntry gives the stream one file of an archive, and calls read.
func (r *reader) readEntry(entry *zip.File, read func() error) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	in, err := entry.Open()
	if err == nil {
		defer func() { _ = in.Close() }()
		r.stream.Open(in)
		if err = r.stream.Values(read); err != nil {
			err = r.stream.Explain(err)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", text.Clean(entry.Name), err)
	}
	r.advance(int64(entry.CompressedSize64))
	return nil
}
