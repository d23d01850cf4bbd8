package read

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/agentodds/agentodds/internal/runs"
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
	defer func() {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}()
	size, err := io.Copy(spool, in)
	if err != nil {
		return err
	}
	return r.readArchive(spool, size, source)
}

// An archive is the files in a ZIP. A name can come twice, as when a sample was
// run again; the later one counts.
type archive struct {
	entries []*zip.File
	named   map[string]*zip.File
	size    int64
}

func openArchive(in io.ReaderAt, size int64) (*archive, error) {
	zipped, err := zip.NewReader(in, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the ZIP archive is cut off or damaged: %w", err)
	}
	zipped.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	a := &archive{named: map[string]*zip.File{}, size: size}
	for _, entry := range zipped.File {
		a.named[entry.Name] = entry
	}
	a.entries = slices.DeleteFunc(slices.Clone(zipped.File), func(entry *zip.File) bool { return a.named[entry.Name] != entry })
	return a, nil
}

func (r *reader) readArchive(in io.ReaderAt, size int64, source string) error {
	a, err := openArchive(in, size)
	if err != nil {
		return err
	}
	for _, f := range formats {
		if f.archive != nil && f.archive.detect(a) {
			r.set.Sources = append(r.set.Sources, runs.Source{Name: source, Format: f.name})
			return f.archive.read(r, a, source)
		}
	}
	if a.named["xl/workbook.xml"] != nil || a.named["content.xml"] != nil {
		return unknownFormat("a spreadsheet workbook, which can be saved as CSV")
	}
	return unknownFormat("a ZIP archive that is not an Inspect log, and must be unpacked first")
}

// checkSizes goes by the sizes that the archive declares, which archive/zip holds it to.
func (a *archive) checkSizes(entries []*zip.File) error {
	var unpacked int64
	for _, entry := range entries {
		if entry.UncompressedSize64 > jsonstream.MaxRecord {
			return fmt.Errorf("%s: %w", text.Clean(entry.Name), jsonstream.ErrTooLarge)
		}
		unpacked += int64(entry.UncompressedSize64)
	}
	if unpacked > unpackLimit(a.size) {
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
		err = r.stream.Values(read)
		if err != nil {
			err = r.stream.Explain(err)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", text.Clean(entry.Name), err)
	}
	r.advance(int64(entry.CompressedSize64))
	return nil
}
