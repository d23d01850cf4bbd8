package jsonstream

import (
	"fmt"
	"strings"
	"testing"
)

func TestPythonNumbersBecomeNullAcrossChunks(t *testing.T) {
	const tail = `NaN, -Infinity, -2, "NaN \" Infinity \\", Infinity]`
	s := New()
	for padding := chunkSize - len(tail) - 2; padding <= chunkSize; padding++ {
		s.Open(strings.NewReader("[" + strings.Repeat(" ", padding) + tail))
		var got []string
		err := s.Elements(func() error {
			value, err := s.Scalar()
			got = append(got, string(value))
			return err
		})
		if want := `||-2|NaN " Infinity \|`; err != nil || strings.Join(got, "|") != want {
			t.Fatalf("after %d spaces: %q, %v", padding, got, err)
		}
	}
}

func TestNestingUpToTheLimitIsRead(t *testing.T) {
	s := New()
	s.Open(strings.NewReader(strings.Repeat("[", MaxDepth) + `"[[["` + strings.Repeat("]", MaxDepth)))
	if err := s.Values(s.SkipValue); err != nil {
		t.Error(err)
	}
}

// walk writes out every value of a stream, with its line. It goes into lists and objects down to so many levels.
func walk(s *Stream, levels int) (string, error) {
	var out strings.Builder
	var read func(levels int) error
	read = func(levels int) error {
		switch kind := s.PeekKind(); {
		case kind == '[' && levels > 0:
			return s.Elements(func() error { return read(levels - 1) })
		case kind == '{' && levels > 0:
			return s.Members(func(name string) error {
				out.WriteString(name)
				return read(levels - 1)
			})
		}
		value, err := s.ReadValue()
		fmt.Fprintln(&out, string(value), s.Line())
		return err
	}
	err := s.Values(func() error { return read(levels) })
	return out.String(), err
}

// FuzzInMemory holds the cursor to the decoder.
func FuzzInMemory(f *testing.F) {
	for _, value := range []string{
		`"a\\"`, `"café, as 8 bytes and more \" \u00e9\n"`, "[1, -0.5e+3,\n{}, [], null, true, false]", `{ "b" : {"c": 1E9}}`,
		`"a\x"`, `"\u00g0"`, `"\u00`, "\"eight bytes\tof text\"", "\"\t\"", `01`, `1.`, `-`, `1e`, `1e+-1`, `nul`, `[1,]`, `[,1]`, `[1 2]`, `[1}`,
		`{"b"}`, `{b: 1}`, `{"b": 1,}`, `{"b": 1 "c": 2}`, `1} {"b": 2`, "1}\x00{", `"open`, ``,
		strings.Repeat("[", MaxDepth-1) + strings.Repeat("]", MaxDepth-1), strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth),
	} {
		f.Add(` {"a": ` + value + "}\r\n")
	}
	s := New()
	f.Fuzz(func(t *testing.T, input string) {
		hasPythonNumber := strings.Contains(input, "NaN") || strings.Contains(input, "Infinity")
		for _, levels := range []int{0, 3} {
			s.Open(strings.NewReader(input))
			want, wantErr := walk(s, levels)
			s.OpenInMemory(Chunk{Data: []byte(input)})
			got, err := walk(s, levels)
			if err == nil && (wantErr != nil || got != want) || err != nil && wantErr == nil && !hasPythonNumber {
				t.Errorf("%q gives %q, %v; the decoder gives %q, %v", input, got, err, want, wantErr)
			}
		}
	})
}
