package runs

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// pack takes some six bytes for each value, where an Outline takes 48.
func (s *Set) pack(o Outline) {
	s.outlines = binary.AppendUvarint(s.outlines, uint64(s.Intern(o.Name)))
	s.outlines = binary.AppendUvarint(s.outlines, uint64(len(o.Parts))<<2|uint64(o.shape))
	if o.IsScalar() {
		s.outlines = binary.LittleEndian.AppendUint32(s.outlines, o.hash)
	}
	for _, part := range o.Parts {
		s.pack(part)
	}
}

func (s *Set) unpack(packed []byte) (o Outline, rest []byte) {
	name, nameSize := binary.Uvarint(packed)
	head, headSize := binary.Uvarint(packed[nameSize:])
	o = Outline{Name: s.Text(Name(name)), shape: shape(head & 3), Parts: make([]Outline, head>>2)}
	rest = packed[nameSize+headSize:]
	if o.IsScalar() {
		o.hash = binary.LittleEndian.Uint32(rest)
		rest = rest[4:]
	}
	for i := range o.Parts {
		o.Parts[i], rest = s.unpack(rest)
	}
	return o, rest
}

// Outline is that of a call's arguments, or has no parts if none was kept.
func (s *Set) Outline(call Call) Outline {
	if call.content == 0 {
		return Outline{}
	}
	o, _ := s.unpack(s.outlines[call.content:])
	return o
}

// IsFreeForm reports whether a call may have changed anything in ways that cannot be compared: it is a command, it
// edits a file, or its arguments are not recorded by name.
func (s *Set) IsFreeForm(call Call) bool {
	return call.content == 0 || s.outlines[call.content-1] == freeForm
}

// The byte before each packed outline.
const (
	structured byte = iota
	freeForm
)

// Outlining says which calls keep an Outline.
type Outlining uint8

// Outlines take memory, so a format keeps only those that may be compared.
const (
	OfWrites Outlining = iota // unless they are free-form
	OfAll                     // the record may yet say which tools write
	OfNone                    // the agent has a shell
)

// NewCall starts a call from its tool and its arguments, as they were written.
func (s *Set) NewCall(tool, arguments string, outlining Outlining) Call {
	call := Call{Tool: s.Intern(tool), Arguments: ArgumentsOf(arguments)}
	if s.Excerpts != nil {
		call.content = s.Excerpts.add(call, arguments)
		return call
	}
	if arguments != "" && (outlining == OfAll || outlining == OfWrites && s.mayCompare(call.Tool)) {
		call.content = s.keepOutline(arguments, outlining)
	}
	return call
}

// keepOutline shares one among calls with the same arguments, as the trials of a task mostly are.
func (s *Set) keepOutline(arguments string, outlining Outlining) (place uint32) {
	const mostRecent, mostBytes = 1 << 14, 1 << 31 // so that a place fits in a Call
	hash := maphash.String(argumentSeed, arguments)
	if place, isKept := s.recentOutlines[hash]; isKept {
		return place
	}
	written := lazyjson.Value(strings.TrimSpace(arguments))
	if !written.IsObject() || len(s.outlines) > mostBytes {
		return 0
	}
	outline, form := OutlineOf(written), structured
	if slices.ContainsFunc(outline.Parts, namesCommandOrFile) {
		form = freeForm
	}
	if form == freeForm && outlining == OfWrites {
		return 0
	}
	s.outlines = append(s.outlines, form)
	place = uint32(len(s.outlines))
	s.pack(outline)
	if s.recentOutlines == nil || len(s.recentOutlines) == mostRecent {
		s.recentOutlines = map[uint64]uint32{}
	}
	s.recentOutlines[hash] = place
	return place
}

func namesCommandOrFile(argument Outline) bool {
	name := strings.ToLower(argument.Name)
	return slices.Contains(commandArguments, name) || strings.HasSuffix(name, "path") || strings.HasSuffix(name, "_file")
}

var commandArguments = strings.Fields("command commands cmd script keystrokes file filename file_name")
