package runs

import (
	"regexp"
	"slices"
	"strings"
)

// A name says that its tool only reads if it has one of handingWords or one of
// readingWords with none of writingWords before it. Both verbs count in such as get_or_create.
var (
	handingWords = strings.Fields("human handoff escalate")
	readingWords = strings.Fields("get list search find read fetch lookup look query view show describe retrieve check verify validate inspect test can " +
		"count grep glob ls think thinking reason plan todo calculate calculator calc compute estimate ask " +
		"status balance info details history current weather whoami")
	writingWords = strings.Fields("add adjust apply book cancel change charge clear create delete edit insert mark modify pay post put refund remove " +
		"reset save send set submit toggle transfer update withdraw write")
	shellWords = strings.Fields("bash shell powershell terminal exec python ipython repl interpreter sandbox git computer patch editor")

	namespace  = regexp.MustCompile(`^.*(?:__|[.:/])`)
	wordInName = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+(?:\b|_)|[\pL\pN]`)
)

// Words splits a name in snake case or camel case, in lower case.
func Words(name string) []string {
	words := wordInName.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(strings.TrimSuffix(word, "_"))
	}
	return words
}

func nameWrites(tool string) bool {
	words := Words(namespace.ReplaceAllString(tool, ""))
	if hasAny(words, handingWords) {
		return false
	}
	for i, word := range words {
		switch next := words[i+1:]; {
		case slices.Contains(writingWords, word), word == "check" && len(next) > 0 && (next[0] == "in" || next[0] == "out"):
			return true
		case slices.Contains(readingWords, word):
			return len(next) > 1 && (next[0] == "and" || next[0] == "or") && nameWrites(strings.Join(next[1:], "_"))
		}
	}
	return true
}

// Writes reports whether a tool changes something: as the record says, or else by WritePattern, or else by its name.
func (s *Set) Writes(tool Name) bool {
	if writes, isStated := s.statedWrites[tool]; isStated {
		return writes
	}
	if s.WritePattern != nil {
		return s.WritePattern.MatchString(s.Text(tool))
	}
	return nameWrites(s.Text(tool))
}

// IsTakenToWrite reports whether a tool counts as writing only because nothing says that it reads.
func (s *Set) IsTakenToWrite(tool Name) bool {
	_, isStated := s.statedWrites[tool]
	return !isStated && s.WritePattern == nil && s.Writes(tool) && !hasAny(Words(s.Text(tool)), writingWords)
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// StateWrites notes what a record says of a tool.
func (s *Set) StateWrites(tool string, writes bool) {
	if s.statedWrites == nil {
		s.statedWrites = map[Name]bool{}
	}
	s.statedWrites[s.Intern(tool)] = writes
}

// IsShell reports whether a tool's name says that it takes free-form commands or edits.
func (s *Set) IsShell(tool Name) bool {
	return hasAny(Words(s.Text(tool)), shellWords)
}

// mayCompare is asked of every call as it is read, so it keeps its answers.
func (s *Set) mayCompare(tool Name) bool {
	may, known := s.comparable[tool]
	if !known {
		may = s.Writes(tool) && !s.IsShell(tool)
		if s.comparable == nil {
			s.comparable = map[Name]bool{}
		}
		s.comparable[tool] = may
	}
	return may
}
