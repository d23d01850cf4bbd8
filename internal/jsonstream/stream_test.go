package jsonstream

import (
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
