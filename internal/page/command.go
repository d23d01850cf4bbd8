package page

import (
	"regexp"
	"strings"

	"github.com/agentodds/agentodds/internal/text"
)

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN%+,./:@_-][\pL\pN%+,./:=@_-]*$`)

// CommandLine is the command as a POSIX shell takes it.
func (o Origin) CommandLine() string {
	words := []string{"agentodds"}
	for _, word := range o.Command {
		if !needsNoQuotes.MatchString(word) {
			word = "'" + strings.ReplaceAll(text.Clean(word), "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
