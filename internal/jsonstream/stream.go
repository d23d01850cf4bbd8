// Package jsonstream walks JSON of any length, one record at a time, within
// stated limits. It takes several values in a row, as JSON Lines has them.
package jsonstream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The limits: bytes in one record, its keys, and levels of nesting.
const (
	MaxRecord = 64 << 20
	MaxKeys   = 200_000
	MaxDepth  = 1000
)

// The errors for input past the limits, and for input that ends in mid-value.
var (
	ErrTooLarge = errors.New("a record is larger than the limit of 64 MiB")
	ErrTooWide  = errors.New("a record has more keys than the limit of 200,000")
	errTooDeep  = errors.New("the JSON nests deeper than the limit of 1,000 levels")
	ErrCutOff   = errors.New("the JSON is cut off")
)

// Lenient lets through what real writers produce and no figure depends on.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Stream is a JSON decoder that knows its line and the size of its record.
type Stream struct {
	decoder *jsontext.Decoder
	guard   *guard
	// cursor stands in for both while the input is in memory.
	cursor *cursor
	// recent holds short strings by hash. Most come again and again, and need not be allocated each time.
	recent *[1024]knownText
}

// New returns an empty Stream; give it input with Open.
func New() *Stream {
	return &Stream{decoder: new(jsontext.Decoder), guard: &guard{in: bufio.NewReaderSize(nil, chunkSize)}, recent: new([1024]knownText)}
}

// Over wraps a decoder for an UnmarshalJSONFrom method. Only Members and Scalar may be used; the limits are the
// outer stream's.
func Over(dec *jsontext.Decoder) *Stream { return &Stream{decoder: dec} }

// Open starts on new input, and keeps the buffers of the last.
func (s *Stream) Open(in io.Reader) { s.OpenAfter(in, 0) }

// OpenAfter is Open for input that follows so many lines.
func (s *Stream) OpenAfter(in io.Reader, lines int) {
	s.guard.in.Reset(in)
	*s.guard = guard{in: s.guard.in, chunk: s.guard.chunk, lines: lines}
	s.decoder.Reset(s.guard, Lenient)
	s.cursor = nil
}

// OpenInMemory starts on a chunk. That is faster, but it takes no NaN, and its errors say nothing.
func (s *Stream) OpenInMemory(chunk Chunk) {
	s.cursor = &cursor{text: chunk.Data, lines: chunk.LinesBefore}
}

// IsInMemory reports whether the values that it gives stay as they are when more is read.
func (s *Stream) IsInMemory() bool { return s.cursor != nil }

// PeekKind tells the next value by its first byte, but for a number. It is 0 at the end.
func (s *Stream) PeekKind() jsontext.Kind {
	if s.IsInMemory() {
		return s.cursor.peekKind()
	}
	return s.decoder.PeekKind()
}

// ReadValue returns the next value as it was written.
func (s *Stream) ReadValue() (jsontext.Value, error) {
	if s.IsInMemory() {
		return s.cursor.readValue()
	}
	return s.decoder.ReadValue()
}

// SkipValue passes over the next value.
func (s *Stream) SkipValue() error {
	if s.IsInMemory() {
		_, err := s.cursor.readValue()
		return err
	}
	return s.decoder.SkipValue()
}

// Decode unmarshals the next value.
func (s *Stream) Decode(into any) error {
	if !s.IsInMemory() {
		return json.UnmarshalDecode(s.decoder, into)
	}
	value, err := s.cursor.readValue()
	if err != nil {
		return err
	}
	return json.Unmarshal(value, into, Lenient)
}

// record runs read, which consumes one record, under the limit on size.
func (s *Stream) record(read func() error) error {
	if s.IsInMemory() { // a chunk is shorter
		return read()
	}
	s.guard.recordStart = s.decoder.InputOffset()
	if err := read(); err != nil {
		return err
	}
	if s.decoder.InputOffset()-s.guard.recordStart > MaxRecord {
		return ErrTooLarge
	}
	s.guard.recordStart = s.decoder.InputOffset()
	return nil
}

// Values calls read for each top-level value.
func (s *Stream) Values(read func() error) error {
	for s.PeekKind() != 0 {
		if err := s.record(read); err != nil {
			return err
		}
	}
	if s.IsInMemory() {
		return s.cursor.checkAtEnd()
	}
	if _, err := s.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Elements calls read for each element of the next value, as a record of its
// own. A value that is not an array is skipped.
func (s *Stream) Elements(read func() error) error {
	return s.within('[', ']', func() error { return s.record(read) })
}

// Members calls read for each member of the next value; read must consume the
// member's value. A value that is not an object is skipped.
func (s *Stream) Members(read func(name string) error) error {
	return s.within('{', '}', func() error {
		name, err := s.name()
		if err != nil {
			return err
		}
		return read(name)
	})
}

func (s *Stream) name() (string, error) {
	if !s.IsInMemory() {
		return s.text()
	}
	name, isSound := s.cursor.name()
	if !isSound {
		return "", errUnsound
	}
	return s.Text(name), nil
}

func (s *Stream) within(start, end jsontext.Kind, read func() error) error {
	if s.PeekKind() != start {
		return s.SkipValue()
	}
	if s.IsInMemory() {
		return s.cursor.within(byte(end), read)
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	for kind := s.PeekKind(); kind != end && kind != 0; kind = s.PeekKind() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

// Line returns the line that the stream has reached, from 1.
func (s *Stream) Line() int {
	if s.IsInMemory() {
		return s.cursor.line()
	}
	return s.lineAt(s.decoder.InputOffset())
}

func (s *Stream) lineAt(offset int64) int {
	unread := s.decoder.UnreadBuffer()
	skip := min(max(offset-s.decoder.InputOffset(), 0), int64(len(unread)))
	return 1 + s.guard.lines - bytes.Count(unread[skip:], []byte{'\n'})
}

// Pointer says where in its record the last value was. In memory that is not known.
func (s *Stream) Pointer() jsontext.Pointer {
	if s.IsInMemory() {
		return ""
	}
	return s.decoder.StackPointer()
}

// Explain puts an error from the stream in plain words, with its line.
func (s *Stream) Explain(err error) error {
	line := s.Line()
	var syntax *jsontext.SyntacticError
	var meaning *json.SemanticError
	switch {
	case errors.Is(err, ErrTooLarge):
		err = ErrTooLarge
	case errors.Is(err, errTooDeep):
		err = errTooDeep
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = ErrCutOff
	case errors.As(err, &syntax):
		line = s.lineAt(syntax.ByteOffset)
		err = fmt.Errorf("not valid JSON: %w", syntax.Err)
		if s.endsBy(syntax.ByteOffset) {
			err = ErrCutOff
		}
	case errors.As(err, &meaning):
		err = fmt.Errorf("%s holds a value of the wrong type", meaning.JSONPointer)
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// endsBy reports whether only white space follows offset.
func (s *Stream) endsBy(offset int64) bool {
	_, err := io.CopyN(io.Discard, s.guard, chunkSize)
	return errors.Is(err, io.EOF) && s.guard.lastText <= offset
}

// Scalar is a string, number or boolean as text, for the fields that writers
// give now as one and now as another. Any other value is empty.
type Scalar string

// UnmarshalJSONFrom reads the next value.
func (v *Scalar) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	*v, err = Over(dec).Scalar()
	return err
}

// Amount returns the value as a count or a price, or 0 where it is neither.
func (v Scalar) Amount() float64 {
	if v == "" {
		return 0
	}
	x, err := strconv.ParseFloat(string(v), 64)
	if err != nil || !(x > 0 && x < math.MaxFloat32) {
		return 0
	}
	return x
}

// Scalar reads the next value as a Scalar.
func (s *Stream) Scalar() (Scalar, error) {
	if kind := s.PeekKind(); kind == '{' || kind == '[' || kind == 'n' {
		return "", s.SkipValue()
	}
	text, err := s.text()
	return Scalar(text), err
}

var seed = maphash.MakeSeed()

// text reads a name, string, number or boolean.
func (s *Stream) text() (string, error) {
	raw, err := s.ReadValue()
	return s.Text(raw), err
}

// Text is Scalar for a value that has been read.
func (s *Stream) Text(raw []byte) string {
	const longestKept = 64
	if s.recent == nil || len(raw) > longestKept {
		return string(Unquoted(raw))
	}
	slot := &s.recent[maphash.Bytes(seed, raw)%uint64(len(s.recent))]
	if slot.written != string(raw) {
		*slot = textOf(string(raw))
	}
	return slot.text
}

// A knownText is a value as it was written, and as text.
type knownText struct{ written, text string }

func textOf(written string) knownText {
	if strings.HasPrefix(written, `"`) && !strings.Contains(written, `\`) {
		return knownText{written, written[1 : len(written)-1]} // which takes no more room
	}
	return knownText{written, string(Unquoted([]byte(written)))}
}

// Unquoted is Text for a value that seldom comes again. It may share raw's bytes.
func Unquoted(raw []byte) []byte {
	switch {
	case len(raw) == 0 || raw[0] == '{' || raw[0] == '[' || raw[0] == 'n':
		return nil
	case raw[0] != '"':
		return raw
	case bytes.IndexByte(raw, '\\') >= 0:
		text, _ := jsontext.AppendUnquote(nil, raw) // bad UTF-8 becomes U+FFFD
		return text
	}
	return raw[1 : len(raw)-1]
}
