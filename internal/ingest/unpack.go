package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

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

// within reads what a layer of packing holds.
func (b *budget) within(read func() error) error {
	if b.layers == mostLayers {
		return errTooManyLayers
	}
	b.layers++
	defer func() { b.layers-- }()
	return read()
}

// weigh unpacks without parsing, so that what is past the limits is refused before it takes any memory.
// Any other fault is for the reading to tell.
func (b *budget) weigh(open func() (io.ReadCloser, error)) error {
	unpacked, err := open()
	if err == nil {
		_, err = io.Copy(io.Discard, unpacker{unpacked, b})
		_ = unpacked.Close()
	}
	if errors.Is(err, errUnpacksTooFar) {
		return err
	}
	return nil
}

// unpacker holds a stream to its budget.
type unpacker struct {
	in     io.Reader
	budget *budget
}

func (u unpacker) Read(p []byte) (int, error) {
	if err := u.budget.spend(0); err != nil {
		return 0, err
	}
	n, err := u.in.Read(p)
	u.budget.bytes += int64(n)
	u.budget.records += int64(bytes.Count(p[:n], []byte("\n")) + bytes.Count(p[:n], []byte("{")))
	return n, err
}

// A compression is one of a whole stream.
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
		in = endedBy{err}
	}
	trial := r.budget
	if err := trial.weigh(func() (io.ReadCloser, error) { return c.open(bytes.NewReader(start)) }); err != nil {
		return err
	}
	unpacked, err := c.open(io.MultiReader(bytes.NewReader(start), in))
	if err != nil {
		return fmt.Errorf("the %s file is damaged: %w", c.name, err)
	}
	defer func() { _ = unpacked.Close() }()
	return r.budget.within(func() error { return r.readStream(unpacker{unpacked, &r.budget}, source, nil) })
}

// meter counts the bytes of a named file, shows progress and stops when asked to.
type meter struct {
	in     io.Reader
	reader *reader
}

func (m meter) Read(p []byte) (int, error) {
	r := m.reader
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Read(p)
	r.budget.packed += int64(n)
	r.advance(int64(n))
	return n, err
}

func (r *reader) advance(bytes int64) {
	r.done += bytes
	if r.options.Progress != nil {
		r.options.Progress(r.done, r.total)
	}
}
