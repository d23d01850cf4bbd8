// Package lazyjson looks things up in the JSON of one record. Writers of one format
// differ in what they leave out and in its type, so what is missing, or is of
// another type, is empty and no error.
package lazyjson

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

// Value is JSON as it was written. The empty Value is one that is not there.
type Value []byte

// Object is the members of an object, in order.
type Object []Member

// Member is a name and its value.
type Member struct {
	Name  string
	Value Value
}

func (v Value) startsWith(c byte) bool { return len(v) > 0 && v[0] == c }

// Exists is true of null too.
func (v Value) Exists() bool { return len(v) > 0 }

// IsSet reports whether the value is there and not null.
func (v Value) IsSet() bool { return v.Exists() && !v.startsWith('n') }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsList reports whether the value is an array.
func (v Value) IsList() bool { return v.startsWith('[') }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.startsWith('"') }

// IsTrue reports whether the value is the boolean true.
func (v Value) IsTrue() bool { return v.startsWith('t') }

// IsFalse reports whether the value is the boolean false.
func (v Value) IsFalse() bool { return v.startsWith('f') }

// Text is a string, number or boolean as text. Of any other value it is empty.
func (v Value) Text() string { return string(jsonstream.Unquoted(v)) }

// Written is Text, but gives a list or an object as its JSON.
func (v Value) Written() string {
	if v.IsObject() || v.IsList() {
		return string(v)
	}
	return v.Text()
}

// Amount is the value as a count or a price, or 0 where it is neither.
func (v Value) Amount() float64 { return jsonstream.Scalar(v.Text()).Amount() }

// Inner is the JSON within a string that holds some, and otherwise the value itself.
func (v Value) Inner() Value {
	if !v.IsString() {
		return v
	}
	if inner := jsontext.Value(strings.TrimSpace(v.Text())); inner.IsValid(jsonstream.Lenient) {
		return Value(inner)
	}
	return v
}

// Items yields the items of a list.
func (v Value) Items() iter.Seq[Value] {
	if !v.IsList() {
		return func(func(Value) bool) {}
	}
	return v.parts
}

// Objects yields the items of a list that are objects.
func (v Value) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for item := range v.Items() {
			if item.IsObject() && !yield(item.Object()) {
				return
			}
		}
	}
}

// FirstObject is the first that Objects yields.
func (v Value) FirstObject() Object {
	if !v.IsList() {
		return nil
	}
	return v.firstObject()
}

// firstObject is separate because its loop allocates, which FirstObject avoids for other values.
func (v Value) firstObject() Object {
	for o := range v.Objects() {
		return o
	}
	return nil
}

// Object finds the members of an object. That takes a pass over it, so keep the result for several lookups.
func (v Value) Object() Object {
	if !v.IsObject() {
		return nil
	}
	return v.members()
}

// usualMembers is room on the stack, which spares most objects the growing of their list.
const usualMembers = 24

func (v Value) members() Object {
	var room [usualMembers]Member
	o := room[:0]
	var name Value
	for part := range v.parts {
		switch {
		case name != nil:
			o = append(o, Member{name.Text(), part})
			name = nil
		case part.IsString():
			name = part
		default:
			return append(Object{}, o...)
		}
	}
	return append(Object{}, o...)
}

// LinesFrom counts the line ends from the start of a part of the value to the value's end. It reports false of anything
// that was not looked up in it. A part shares the value's bytes, so its capacity tells where it starts.
func (v Value) LinesFrom(part Value) (lines int, isPart bool) {
	start := cap(v) - cap(part)
	if len(part) == 0 || start < 0 || start >= len(v) || &v[start] != &part[0] {
		return 0, false
	}
	return bytes.Count(v[start:], []byte{'\n'}), true
}

// Get is Object().Get.
func (v Value) Get(path string) Value { return v.Object().Get(path) }

// Get finds a member by its name, or by a path such as "status.code". A name may have dots itself.
func (o Object) Get(path string) Value {
	for i := len(o) - 1; i >= 0; i-- { // of a name that comes twice, the last counts
		name := o[i].Name
		switch {
		case len(name) > len(path) || len(name) < len(path) && path[len(name)] != '.' || path[:len(name)] != name:
		case len(name) == len(path):
			return o[i].Value
		default:
			if found := o[i].Value.Get(path[len(name)+1:]); found.Exists() {
				return found
			}
		}
	}
	return nil
}

// First is the value at the first of the paths that has one, other than null and "".
func (o Object) First(paths ...string) Value {
	for _, path := range paths {
		if v := o.Get(path); v.IsSet() && string(v) != `""` {
			return v
		}
	}
	return nil
}

// Text is First(paths).Text().
func (o Object) Text(paths ...string) string { return o.First(paths...).Text() }

// Has reports whether any of the paths has a value, which may be null.
func (o Object) Has(paths ...string) bool {
	for _, path := range paths {
		if o.Get(path).Exists() {
			return true
		}
	}
	return false
}

// Flat lists all but the objects and lists, down to so many levels of objects, with their paths as names.
func (o Object) Flat(levels int) Object { return o.appendFlat(nil, "", levels) }

func (o Object) appendFlat(flat Object, prefix string, levels int) Object {
	for _, m := range o {
		switch {
		case m.Value.IsObject() && levels > 0:
			flat = m.Value.Object().appendFlat(flat, prefix+m.Name+".", levels-1)
		case !m.Value.IsObject() && !m.Value.IsList():
			flat = append(flat, Member{prefix + m.Name, m.Value})
		}
	}
	return flat
}

// Digest names a value without showing it. It is the same however the JSON is laid out and its keys are ordered.
func (v Value) Digest() string {
	canonical := jsontext.Value(v).Clone()
	_ = canonical.Canonicalize(jsonstream.Lenient, jsontext.CanonicalizeRawInts(false)) // if it has no such form, it goes as written
	return Digest(string(canonical))
}

// Digest names a text without showing it.
func Digest(text string) string {
	const bytes = 6 // so that a million tasks are unlikely to share a name
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}
