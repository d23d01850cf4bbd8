package ingest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func tarred(files ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		_ = w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		_, _ = io.WriteString(w, file[1])
	}
	_ = w.Close()
	return out.String()
}

func zstdOf(input string) string {
	var out bytes.Buffer
	w, _ := zstd.NewWriter(&out)
	_, _ = io.WriteString(w, input)
	_ = w.Close()
	return out.String()
}

func TestEveryFormatIsReadFromEveryArchive(t *testing.T) {
	for name, want := range sketches {
		if strings.Contains(want, "left out") { // which names the file
			continue
		}
		input := fixture(t, name)
		for _, form := range []string{zstdOf(input), zipped(zip.Deflate, "a/b", input), gzipped(tarred("./a/b.gz", gzipped(input)))} {
			checkReads(t, form, Options{}, want)
		}
	}
}

func TestAnArchiveIsReadAsAFolder(t *testing.T) {
	files := append(harborJob(t), "__MACOSX/job/._result.json", "\x00", "job/.old/runs.csv", fixture(t, "runs.csv"))
	checkReads(t, zstdOf(tarred(files...)), Options{}, harborJobSketch)
	checkFolder(t, harborJobSketch, folderOf(t, "job.zip", zipped(zip.Deflate, files...)), "job.zip")
}

func TestACutOffTarKeepsItsWholeFiles(t *testing.T) {
	whole := tarred("a.json", answered("fine"), "b.json", answered(strings.Repeat("long ", 2000)))
	for _, length := range []int{2*tarHeader - 1, 2 * tarHeader, len(whole) / 2} {
		checkWarns(t, checkReads(t, whole[:length], Options{}, " ? run0\n"), "is cut off. The files before that are used")
	}
}

func TestAnErrorInAnArchiveNamesItsFile(t *testing.T) {
	checkRefuses(t, zipped(zip.Store, "a/b.jsonl", "{\"success\": 1}\n{oops}\n{}"), Options{}, "b.jsonl: line 2: not valid JSON")
}

func TestLayersOfPackingHaveALimit(t *testing.T) {
	packed := answered("fine")
	for range mostLayers {
		packed = zipped(zip.Store, "a", packed)
	}
	checkReads(t, packed, Options{}, " ? run0\n")
	checkRefuses(t, gzipped(packed), Options{}, "5 archives one within another")
}

func TestTheFilesOfAnArchiveShareItsLimit(t *testing.T) {
	half := "success\nyes" + strings.Repeat("\n", freeRecords*6/10)
	checkReads(t, zipped(zip.Deflate, "a.csv", half), Options{}, " ok\n")
	for _, packed := range []string{zipped(zip.Deflate, "a.csv", half, "b.csv", half), zstdOf(tarred("a.csv", half, "b.csv", half))} {
		checkRefuses(t, packed, Options{}, "the archive unpacks past the limit")
	}
}
