package read

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// chatText is what a message's text says of calls. The text is not kept.
type chatText struct {
	// startsError is whether it starts as τ-bench's errors do, and statesError
	// whether that cannot be a result such as "Error rate: 0".
	startsError, statesError bool
	// Agents in the react style write their calls as text, after "Action:", and
	// are given the results as the user's words, after "API output:".
	isAction, isOutput bool
	tool               string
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
	const marker = "Action:"
	t.isAction = bytes.Contains(said, []byte(marker)) // far quicker than LastIndex
	if t.isAction {
		t.tool = actionName(said[bytes.LastIndex(said, []byte(marker))+len(marker):])
	}
	return err
}

// actionName finds the tool in an action, given as the end of a JSON string.
func actionName(quoted []byte) string {
	written, _ := jsontext.AppendUnquote(nil, append([]byte(`"`), quoted...))
	var action struct {
		Name scalar `json:"name"`
	}
	_ = json.Unmarshal(written, &action, jsontext.AllowDuplicateNames(true)) // a call without a name still counts
	return string(action.Name)
}
