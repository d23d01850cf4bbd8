package jsonstream

import (
	"bytes"
	"hash/maphash"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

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
	raw = Unquoted(raw)
	if s.recent == nil || len(raw) > longestKept {
		return string(raw)
	}
	slot := &s.recent[maphash.Bytes(seed, raw)%uint64(len(s.recent))]
	if *slot != string(raw) {
		*slot = string(raw)
	}
	return *slot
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
