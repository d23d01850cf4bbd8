package trace

import (
	"encoding/json"
	"testing"

	"github.com/agentodds/agentodds/internal/lazyjson"
)

// FuzzPlainPair holds the quick way to split an attribute to the general one.
func FuzzPlainPair(f *testing.F) {
	for _, value := range []string{`{"stringValue":"a, b"}`, `{"intValue": 4}`, `{"s":"a\"}}"}`, `{"s":"a","t":"b"}`, `{"s":1,"t":null}`, `{"s":{"t":1}}`, `{"s":1 }`, `{}`, `4`} {
		f.Add(`{"key":"a","value":` + value + "}")
		f.Add(`{"key": "a\"", "value": ` + value + "}")
	}
	f.Fuzz(func(t *testing.T, pair string) {
		if !json.Valid([]byte(pair)) {
			return
		}
		wantKey, wantValue := splitPair(lazyjson.Value(pair).Object())
		key, value, isPlain := splitPlainPair([]byte(pair))
		if isPlain && (string(key) != string(wantKey) || lazyjson.Value(value).Text() != wantValue.Text()) {
			t.Errorf("%s gives %s and %s", pair, key, value)
		}
	})
}
