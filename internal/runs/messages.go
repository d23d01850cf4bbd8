package runs

import (
	"strings"

	"github.com/agentodds/agentodds/internal/mask"
)

// Message stands for an error's masked first line in a Set. The zero Message is none.
type Message uint16

// MostMessages bounds the patterns in a Set. All further ones count as OtherMessages.
const (
	MostMessages  = 10_000
	OtherMessages = "(other messages)"
)

// Message masks an error's text, and returns what stands for the pattern.
func (s *Set) Message(said string) Message {
	const mostRecent, longestRecent = 1000, 200
	if s.NoText || said == "" {
		return 0
	}
	message, known := s.recent[said]
	if known {
		return message
	}
	message = s.keepPattern(mask.Pattern(said))
	if s.recent == nil {
		s.recent = map[string]Message{}
	}
	if len(s.recent) < mostRecent && len(said) <= longestRecent {
		s.recent[strings.Clone(said)] = message
	}
	return message
}

func (s *Set) keepPattern(pattern string) Message {
	message, known := s.messages[pattern]
	switch {
	case known, pattern == "":
		return message
	case len(s.Patterns) >= MostMessages && pattern != OtherMessages:
		return s.keepPattern(OtherMessages)
	case s.messages == nil:
		s.messages = map[string]Message{}
	}
	pattern = strings.Clone(pattern)
	s.Patterns = append(s.Patterns, pattern)
	s.messages[pattern] = Message(len(s.Patterns))
	return Message(len(s.Patterns))
}

// Pattern returns what a Message stands for.
func (s *Set) Pattern(message Message) string {
	if message == 0 {
		return ""
	}
	return s.Patterns[message-1]
}

// Repeat says whether a call is one that has failed before in its run, with the same arguments.
type Repeat uint8

// The kinds of repeat.
const (
	NoRepeat      Repeat = iota
	RepeatedLater        // after the tool was called in another way
	RepeatedNext         // as the very next call to its tool
)

// Repeats tells of each call whether it repeats one that had failed in an earlier turn, on the same branch.
func (r *Run) Repeats() []Repeat {
	type branchTool struct {
		branch uint8
		tool   Name
	}
	type sameCall struct {
		branchTool
		arguments Arguments
	}
	repeats := make([]Repeat, len(r.Calls))
	failing, latest := map[sameCall]bool{}, map[branchTool]Arguments{}
	seen := 0 // how many calls have given their results
	for i, call := range r.Calls {
		for ; !call.Joined && seen < i; seen++ {
			earlier := r.Calls[seen]
			tool := branchTool{earlier.Branch, earlier.Tool}
			failing[sameCall{tool, earlier.Arguments}] = earlier.Failed && earlier.Arguments != 0
			latest[tool] = earlier.Arguments
		}
		switch tool := (branchTool{call.Branch, call.Tool}); {
		case !failing[sameCall{tool, call.Arguments}]:
		case latest[tool] == call.Arguments:
			repeats[i] = RepeatedNext
		default:
			repeats[i] = RepeatedLater
		}
	}
	return repeats
}
