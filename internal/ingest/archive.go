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

	"github.com/klauspost/compress/zstd"

	"github.com/agentodds/agentodds/internal/text"
)

// readArchive needs to seek, so a stream goes through a temporary file. Nothing is ever unpacked under its own name.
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

// declaredSize is what the entries say that they unpack to, which archive/zip holds them to.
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
	case isEvalArchive(a):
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
			}{unpacker{opened, &r.budget}, opened}, err
		}
	}
	const usualRatio = 50
	if declaredSize(a.entries) > usualRatio*in.Size() {
		trial := r.budget
		for _, entry := range a.entries {
			if err := trial.weigh(entry.Open); err != nil {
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
		if !slices.ContainsFunc(strings.Split(inside, "/"), isPassedOver) && !isTau2Artifacts(path.Dir(inside)) {
			inputs = append(inputs, input{name: source + text.Clean(filepath.FromSlash(inside)), open: files[name], within: source, inArchive: true})
		}
	}
	sources, skipped, repeats, faults := len(r.set.Sources), len(r.skipped), len(r.repeats), len(r.faults)
	err := r.readInputs(inputs)
	if err == nil && len(r.set.Sources) == sources && len(r.repeats) == repeats && len(r.faults) == faults {
		r.skipped = r.skipped[:skipped]
		return unknownFormat(kind + " with no file of runs in it")
	}
	return err
}
