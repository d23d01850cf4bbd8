package jsonstream

import (
	"bytes"
	"io"
	"runtime"
	"sync"
)

// A Chunk is some whole lines of the input.
type Chunk struct {
	Data []byte
	// LinesBefore is how many the input has before it.
	LinesBefore int
}

// Chunks are about usualChunk long. Input with no place to cut within longestChunk is not a value for each line.
const (
	usualChunk   = 256 << 10
	longestChunk = 8 << 20
)

var chunkBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// A job is a chunk that is being parsed.
type job struct {
	Chunk
	buffer *bytes.Buffer
	done   chan func() error
}

// InChunks parses JSON Lines on every core. It cuts the input before lines that open a value, calls parse on the
// chunks in parallel, and calls what parse returns in order, on the caller's goroutine. parse returns nil if its
// chunk is not whole values. The input from there on, and always its last line, is returned in rest, to be read
// as one stream: that is where syntax errors are found. firstLines counts the lines before the input.
func InChunks(in io.Reader, firstLines int, parse func(Chunk) (take func() error)) (rest io.Reader, linesBefore int, err error) {
	c := &cutter{in: in, lines: firstLines}
	var jobs []job
	var parsing sync.WaitGroup
	defer parsing.Wait()
	for {
		for len(jobs) < 2*runtime.GOMAXPROCS(0) {
			next, found := c.next()
			if !found {
				break
			}
			parsing.Go(func() { next.done <- parse(next.Chunk) })
			jobs = append(jobs, next)
		}
		if len(jobs) == 0 {
			return c.rest(nil), c.lines, nil
		}
		take := <-jobs[0].done
		if take == nil {
			return c.rest(jobs), jobs[0].LinesBefore, nil
		}
		if err := take(); err != nil {
			return nil, 0, err
		}
		chunkBuffers.Put(jobs[0].buffer)
		jobs = jobs[1:]
	}
}

type cutter struct {
	in      io.Reader
	carried []byte // read, and in no chunk
	lines   int
	ended   bool
	err     error
}

func (c *cutter) next() (next job, found bool) {
	if c.ended {
		return next, false
	}
	buffer := chunkBuffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffer.Grow(len(c.carried) + usualChunk + bytes.MinRead)
	buffer.Write(c.carried)
	cut := 0
	for cut == 0 && c.err == nil && buffer.Len() < longestChunk {
		searched := max(buffer.Len()-1, 0)
		_, c.err = io.CopyN(buffer, c.in, usualChunk)
		if at := lastOpening(buffer.Bytes()[searched:]); at > 0 {
			cut = searched + at
		}
	}
	if cut == 0 {
		c.ended = true
		c.carried = append(c.carried[:0], buffer.Bytes()...)
		chunkBuffers.Put(buffer)
		return next, false
	}
	c.ended = c.err != nil
	next = job{Chunk{buffer.Bytes()[:cut], c.lines}, buffer, make(chan func() error, 1)}
	c.carried = append(c.carried[:0], buffer.Bytes()[cut:]...)
	c.lines += bytes.Count(next.Data, []byte{'\n'})
	return next, true
}

// lastOpening is the start of the last line that opens an object or a list, or 0.
func lastOpening(data []byte) int {
	for end := len(data) - 1; end > 0; {
		end = bytes.LastIndexByte(data[:end], '\n')
		if end >= 0 && (data[end+1] == '{' || data[end+1] == '[') {
			return end + 1
		}
	}
	return 0
}

func (c *cutter) rest(jobs []job) io.Reader {
	var parts []io.Reader
	for _, j := range jobs {
		parts = append(parts, bytes.NewReader(j.Data))
	}
	return io.MultiReader(append(parts, bytes.NewReader(c.carried), c)...)
}

// Read gives what has not been read of the input, or the error that ended it.
func (c *cutter) Read(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	return c.in.Read(p)
}

// LastLineStart returns the offset of the last line between from and to. It returns from if there is no line end
// within MaxRecord of to.
func LastLineStart(file io.ReaderAt, from, to int64) int64 {
	const blockBytes = 64 << 10
	block := make([]byte, blockBytes)
	for end := to; end > from && to-end < MaxRecord; end -= blockBytes {
		start := max(end-blockBytes, from)
		n, _ := file.ReadAt(block[:end-start], start) // the reading of the records reports any error
		if at := bytes.LastIndexByte(block[:n], '\n'); at >= 0 {
			return start + int64(at) + 1
		}
	}
	return from
}
