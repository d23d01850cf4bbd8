package ingest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/agentodds/agentodds/internal/text"
)

// readArchive copies a stream to a temporary file, since it needs to seek. No entry is ever unpacked to disk.
func (r *reader) readArchive(in io.Reader, source string, file *os.File, read func(*io.SectionReader, string) error) error {
	whole := func(file *os.File, size int64) error {
		return r.budget.within(func() error { return read(io.NewSectionReader(file, 0, size), source) })
	}
	if file != nil {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			defer r.advance(info.Size() - r.budget.packed)
			r.budget.packed = info.Size()
			return whole(file, info.Size())
		}
	}
	spool, err := os.CreateTemp("", "agentodds-*")
	if err != nil {
		return err
	}
	_ = os.Remove(spool.Name()) // so that nothing is left however the process ends, where an open file can be removed
	defer func() {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}()
	size, err := io.Copy(spool, in)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // the archive's reader tells of a missing end
		return err
	}
	return whole(spool, size)
}

// An archive is the files in a ZIP. A name can come twice, as when a sample was
// run again; the later one counts.
type archive struct {
	entries []*zip.File
	named   map[string]*zip.File
}

func openZip(in *io.SectionReader) (*archive, error) {
	zipped, err := zip.NewReader(in, in.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the ZIP archive is cut off or damaged: %w", err)
	}
	zipped.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	a := &archive{named: map[string]*zip.File{}}
	for _, entry := range zipped.File {
		a.named[entry.Name] = entry
	}
	a.entries = slices.DeleteFunc(slices.Clone(zipped.File), func(entry *zip.File) bool { return a.named[entry.Name] != entry })
	return a, nil
}

// declaredSize is the unpacked size that the entries declare, which archive/zip enforces.
func declaredSize(entries []*zip.File) (size int64) {
	for _, entry := range entries {
		size += int64(min(entry.UncompressedSize64, mostUnpacked+1))
	}
	return size
}

func (r *reader) readZip(in *io.SectionReader, source string) error {
	a, err := openZip(in)
	switch {
	case err != nil:
		return err
	case evalHeader(a) != nil:
		return r.readEval(a, source)
	case a.named["xl/workbook.xml"] != nil:
		return r.readWorkbook(a, in, source)
	case a.named["content.xml"] != nil, a.named["[Content_Types].xml"] != nil:
		return unknownFormat("an office document; a table can be saved as .xlsx or CSV")
	}
	files := map[string]func() (io.ReadCloser, error){}
	for _, entry := range a.entries {
		if !entry.Mode().IsRegular() {
			continue
		}
		files[entry.Name] = func() (io.ReadCloser, error) {
			if isEncrypted := entry.Flags&1 != 0; isEncrypted {
				return nil, errors.New("it is locked with a password; unpack it first")
			}
			opened, err := entry.Open()
			return struct {
				io.Reader
				io.Closer
			}{budgetReader{opened, &r.budget}, opened}, err
		}
	}
	const usualRatio = 50
	if declaredSize(a.entries) > usualRatio*in.Size() {
		trial := r.budget
		for _, entry := range a.entries {
			if err := trial.dryRun(entry.Open); err != nil {
				return err
			}
		}
	}
	return r.readFolder(source, "a ZIP archive", files)
}

const tarHeader = 512

func isTar(head []byte) bool {
	return len(head) == tarHeader && string(head[257:262]) == "ustar" && bytes.IndexByte(head, 0) >= 0
}

// hasTarEnd looks for the closing block of zeros, which archive/tar does not insist on.
func hasTarEnd(in *io.SectionReader) bool {
	var last [tarHeader]byte
	_, err := in.ReadAt(last[:], in.Size()-tarHeader)
	return err == nil && last == [tarHeader]byte{}
}

func (r *reader) readTar(in *io.SectionReader, source string) error {
	files := map[string]func() (io.ReadCloser, error){}
	archive := tar.NewReader(in)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF) && !hasTarEnd(in):
			r.set.Warn("%s is cut off. The files before that are used.", source)
			fallthrough
		case errors.Is(err, io.EOF):
			return r.readFolder(source, "a tar archive", files)
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return fmt.Errorf("the tar archive is damaged: %w", err)
		}
		start, _ := in.Seek(0, io.SeekCurrent) // cannot fail
		if header.Typeflag == tar.TypeReg && header.Size <= in.Size()-start {
			files[header.Name] = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(in, start, header.Size)), nil }
		}
	}
}

// readFolder reads the files of an archive as those of a folder.
func (r *reader) readFolder(source, kind string, files map[string]func() (io.ReadCloser, error)) error {
	var inputs []input
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inside := path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
		if !slices.ContainsFunc(strings.Split(inside, "/"), isIgnoredFolder) && !isTau2Artifacts(path.Dir(inside)) {
			inputs = append(inputs, input{name: source + text.Clean(filepath.FromSlash(inside)), open: files[name], within: source, inArchive: true})
		}
	}
	sources, skipped, duplicates, failures := len(r.set.Sources), len(r.skipped), len(r.duplicates), len(r.failures)
	err := r.readInputs(inputs)
	if err == nil && len(r.set.Sources) == sources && len(r.duplicates) == duplicates && len(r.failures) == failures {
		r.skipped = r.skipped[:skipped]
		return unknownFormat(kind + " with no file of runs in it")
	}
	return err
}

// An archive may unpack to freeUnpacked whatever its size, and beyond that to
// mostRatio times its size, up to mostUnpacked. Real logs pack 5 to 50 times.
const (
	freeUnpacked = 128 << 20
	mostRatio    = 300
	mostUnpacked = 64 << 30
)

// Tiny records take far more memory than bytes, so it may also hold only
// freeRecords lines and objects, and beyond that mostRecordRatio for each of its bytes.
const (
	freeRecords     = 200_000
	mostRecordRatio = 20
)

// mostLayers is how many times a file may be packed: a gzipped log in a .tar.gz is three.
const mostLayers = 5

var (
	errUnpacksTooFar = errors.New("the archive unpacks past the limit")
	errTooManyBytes  = fmt.Errorf("%w, which is 300 times its own size (at least 128 MiB, at most 64 GiB); "+
		"if you trust it, unpack it first", errUnpacksTooFar)
	errTooManyRecords = fmt.Errorf("%w, which is 20 lines or objects for each of its own bytes (at least 200,000); "+
		"if you trust it, unpack it first", errUnpacksTooFar)
	errTooManyLayers = fmt.Errorf("%w, which is %d archives one within another", errUnpacksTooFar, mostLayers)
)

// A budget holds one named file to those limits, with all the archives within it.
type budget struct {
	// packed is the file's size, or as much as has been read of it.
	packed, bytes, records int64
	layers                 int
}

// spend counts bytes that have been unpacked, or are about to be.
func (b *budget) spend(bytes int64) error {
	b.bytes += bytes
	switch {
	case b.bytes > b.mostBytes():
		return errTooManyBytes
	case b.records > max(freeRecords, mostRecordRatio*b.packed):
		return errTooManyRecords
	}
	return nil
}

func (b *budget) mostBytes() int64 { return min(max(freeUnpacked, mostRatio*b.packed), mostUnpacked) }

// within calls read one layer of packing deeper.
func (b *budget) within(read func() error) error {
	if b.layers == mostLayers {
		return errTooManyLayers
	}
	b.layers++
	defer func() { b.layers-- }()
	return read()
}

// dryRun unpacks without parsing, so that a file past the limits is refused before it takes memory. It ignores
// other errors, which the real read reports.
func (b *budget) dryRun(open func() (io.ReadCloser, error)) error {
	unpacked, err := open()
	if err == nil {
		_, err = io.Copy(io.Discard, budgetReader{unpacked, b})
		_ = unpacked.Close()
	}
	if errors.Is(err, errUnpacksTooFar) {
		return err
	}
	return nil
}

// budgetReader charges what it reads to a budget.
type budgetReader struct {
	in     io.Reader
	budget *budget
}

func (u budgetReader) Read(p []byte) (int, error) {
	if err := u.budget.spend(0); err != nil {
		return 0, err
	}
	n, err := u.in.Read(p)
	u.budget.bytes += int64(n)
	u.budget.records += int64(bytes.Count(p[:n], []byte("\n")) + bytes.Count(p[:n], []byte("{")))
	return n, err
}

// A compression is a format that compresses a whole stream.
type compression struct {
	name string
	open func(io.Reader) (io.ReadCloser, error)
}

func compressionOf(head []byte) (c compression, found bool) {
	isSkippableFrame := len(head) >= 4 && head[0]>>4 == 5 && string(head[1:4]) == "\x2a\x4d\x18"
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return compression{"gzip", func(in io.Reader) (io.ReadCloser, error) { return gzip.NewReader(in) }}, true
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), isSkippableFrame:
		return compression{"zstd", openZstd}, true
	}
	return c, false
}

func openZstd(in io.Reader) (io.ReadCloser, error) {
	const largestWindow = 128 << 20 // as the zstd command allows
	decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func (r *reader) readCompressed(c compression, in io.Reader, source string) error {
	const weighedBytes = 1 << 20
	start, err := io.ReadAll(io.LimitReader(in, weighedBytes))
	if err != nil {
		in = errorReader{err}
	}
	trial := r.budget
	if err := trial.dryRun(func() (io.ReadCloser, error) { return c.open(bytes.NewReader(start)) }); err != nil {
		return err
	}
	unpacked, err := c.open(io.MultiReader(bytes.NewReader(start), in))
	if err != nil {
		return fmt.Errorf("the %s file is damaged: %w", c.name, err)
	}
	defer func() { _ = unpacked.Close() }()
	return r.budget.within(func() error { return r.readStream(budgetReader{unpacked, &r.budget}, source, nil) })
}
