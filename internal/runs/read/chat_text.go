package read

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// chatText is what a message's text says of calls. Only its start is kept, until its run is read.
type chatText struct {
	// startsError is whether it starts as τ-bench's errors do, and statesError
	// whether that cannot be a result such as "Error rate: 0".
	startsError, statesError bool
	// Agents in the react style write their calls as text, after "Action:", and
	// are given the results as the user's words, after "API output:".
	isAction, isOutput bool
	tool               string
	arguments          arguments
	head               string // as JSON writes it, without the opening quote
}

// start returns the first of the text.
func (t *chatText) start() string {
	said, _ := jsontext.AppendUnquote(nil, `"`+t.head) // gives as much as is whole
	return string(said)
}

var statedError = regexp.MustCompile(`^Error(:| ([a-z]+ing|in|while|occurred) )`)

func (t *chatText) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	said, isText := bytes.CutPrefix(value, []byte(`"`))
	if !isText {
		return err
	}
	said, t.isOutput = bytes.CutPrefix(said, []byte("API output: "))
	t.startsError = bytes.HasPrefix(said, []byte("Error")) || bytes.HasPrefix(said, []byte("Unknown action "))
	t.statesError = t.startsError && statedError.Match(said)
	const headBytes, errorBytes = 300, 16 << 10 // a traceback gives its cause last
	if t.startsError {
		t.head = string(said[:min(len(said), errorBytes)])
	} else {
		t.head = string(said[:min(len(said), headBytes)])
	}
	const marker = "Action:"
	t.isAction = bytes.Contains(said, []byte(marker)) // far quicker than LastIndex
	if t.isAction {
		t.tool, t.arguments = readAction(said[bytes.LastIndex(said, []byte(marker))+len(marker):])
	}
	return err
}

// readAction finds the tool and its arguments in an action, given as the end of a JSON string.
func readAction(quoted []byte) (string, arguments) {
	written, _ := jsontext.AppendUnquote(nil, append([]byte(`"`), quoted...))
	var action struct {
		Name      scalar    `json:"name"`
		Arguments arguments `json:"arguments"`
	}
	_ = json.Unmarshal(written, &action, jsontext.AllowDuplicateNames(true)) // a call without a name still counts
	return string(action.Name), action.Arguments
}
