package runs

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// Arguments is the same for calls whose arguments are the same, letter for letter. It is 0 where they are not recorded.
type Arguments uint32

var argumentSeed = maphash.MakeSeed()

// ArgumentsOf hashes arguments exactly as they were written.
func ArgumentsOf(written string) Arguments {
	if written == "" {
		return 0
	}
	return Arguments(maphash.String(argumentSeed, written)) | 1
}

// ArgumentsOfJSON is ArgumentsOf for an object.
func ArgumentsOfJSON(written lazyjson.Value) Arguments {
	return Arguments(maphash.Bytes(argumentSeed, written)) | 1
}

// An Outline is a JSON value with its keys, and a hash in place of each string or number. It can be compared, and not read.
type Outline struct {
	Name  string // its key in an object
	Parts []Outline
	shape shape
	hash  uint32
}

type shape uint8

const (
	scalar shape = iota
	prose        // a string of several words, which no two trials put alike
	list
	object
)

// OutlineOf hashes whole what is deeper or longer than calls usually are, since lists take quadratic time to compare.
func OutlineOf(v lazyjson.Value) Outline {
	const mostLevels = 6
	return outlineOf(v, mostLevels)
}

func outlineOf(v lazyjson.Value, levels int) Outline {
	const mostParts = 200
	members, o := v.Object(), Outline{shape: object}
	for item := range v.Items() {
		members = append(members, lazyjson.Member{Value: item})
	}
	switch {
	case v.IsList():
		o.shape = list
	case !v.IsObject():
		return scalarOutline(v)
	}
	if levels == 0 || len(members) > mostParts {
		return Outline{hash: uint32(ArgumentsOf(v.Digest()))}
	}
	for _, m := range members {
		if m.Value.IsSet() {
			part := outlineOf(m.Value, levels-1)
			part.Name = m.Name
			o.Parts = append(o.Parts, part)
		}
	}
	return o
}

// scalarOutline is the same for 5, 5.0 and "5.00".
func scalarOutline(v lazyjson.Value) Outline {
	const mostSpaces, longestNumber = 3, 20
	written := v.Text()
	if len(written) < longestNumber && (strings.Contains(written, ".") || !v.IsString() && strings.ContainsAny(written, "eE")) {
		if number, err := strconv.ParseFloat(written, 64); err == nil {
			written = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	o := Outline{hash: uint32(ArgumentsOf(written))}
	if strings.Count(written, " ") > mostSpaces || strings.Contains(written, "\n") {
		o.shape = prose
	}
	return o
}

// IsList reports whether its parts are items, and not members.
func (o Outline) IsList() bool { return o.shape == list }

// IsScalar reports whether it is a string, a number or a boolean.
func (o Outline) IsScalar() bool { return o.shape == scalar || o.shape == prose }

// IsObject reports whether its parts are members.
func (o Outline) IsObject() bool { return o.shape == object }

// Member finds a part of an object.
func (o Outline) Member(name string) (member Outline, found bool) {
	i := slices.IndexFunc(o.Parts, func(part Outline) bool { return part.Name == name })
	if i < 0 {
		return member, false
	}
	return o.Parts[i], true
}

// Matches ignores the order of keys and of lists, and the keys that the reference does not have.
func (o Outline) Matches(reference Outline) bool {
	switch {
	case reference.IsScalar():
		return o.IsScalar() && o.hash == reference.hash
	case o.shape != reference.shape:
		return false
	case o.shape == object:
		return len(o.Mismatches(reference)) == 0
	}
	left := slices.Clone(o.Parts)
	for _, wanted := range reference.Parts {
		i := slices.IndexFunc(left, func(item Outline) bool { return item.Matches(wanted) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}

// Mismatches names the members of the reference that an object lacks or has otherwise, in alphabetical order.
// Sentences come last, since they may differ and mean the same.
func (o Outline) Mismatches(reference Outline) []string {
	var names, sentences []string
	for _, wanted := range reference.Parts {
		switch member, found := o.Member(wanted.Name); {
		case found && member.Matches(wanted):
		case wanted.shape == prose:
			sentences = append(sentences, wanted.Name)
		default:
			names = append(names, wanted.Name)
		}
	}
	slices.Sort(names)
	slices.Sort(sentences)
	return append(names, sentences...)
}

// WithoutProse leaves out the sentences, at any depth.
func (o Outline) WithoutProse() Outline {
	parts := o.Parts
	o.Parts = nil
	for _, part := range parts {
		if part.shape != prose {
			o.Parts = append(o.Parts, part.WithoutProse())
		}
	}
	return o
}
