package runs

import "strings"

// An Excerpt is a call as its file has it. Nothing in it is masked.
type Excerpt struct {
	Arguments, Result string
	Source            string
	Line              int
}

// Excerpts gathers the text of some calls, in a second reading of their files. A Set that has them keeps no outlines.
type Excerpts struct {
	// Wanted picks the calls.
	Wanted map[Arguments]bool
	all    []Excerpt
}

func (e *Excerpts) add(call Call, arguments string) (place uint32) {
	if !e.Wanted[call.Arguments] {
		return 0
	}
	e.all = append(e.all, Excerpt{Arguments: strings.Clone(arguments)})
	return uint32(len(e.all))
}

// Of is the zero Excerpt for a call that was not wanted.
func (e *Excerpts) Of(call Call) Excerpt {
	if call.content == 0 {
		return Excerpt{}
	}
	return e.all[call.content-1]
}

// Locate says where a call is, if its excerpt is wanted. e may be nil.
func (e *Excerpts) Locate(call Call, source string, line int) {
	if e != nil && call.content > 0 {
		e.all[call.content-1].Source = source
		e.all[call.content-1].Line = line
	}
}

// Answer gives a call its result, if its excerpt is wanted. e may be nil.
func (e *Excerpts) Answer(call Call, result string) {
	if e != nil && call.content > 0 {
		e.all[call.content-1].Result = strings.Clone(result)
	}
}

// TakeArguments gives a call that has none those of another record of it.
func (c *Call) TakeArguments(other Call) {
	if c.Arguments == 0 && other.Arguments != 0 {
		c.Arguments, c.content = other.Arguments, other.content
	}
}
