package answer

import (
	"encoding/json"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
)

type jsonInterval [2]doc.Number

func intervalOf(e engine.Estimate) jsonInterval {
	return jsonInterval{doc.Number(e.Low), doc.Number(e.High)}
}

// A jsonSetting is a key's value, written as its kind demands.
type jsonSetting struct {
	key   engine.Key
	value float64
}

func (s jsonSetting) MarshalJSON() ([]byte, error) {
	switch kind := s.key.Info().Kind; {
	case s.value == engine.Unset:
		return []byte("null"), nil
	case kind == engine.Switch:
		return json.Marshal(s.value == 1)
	case kind == engine.Choice:
		return json.Marshal(s.key.Format(s.value))
	}
	return json.Marshal(s.value)
}

func (s jsonSetting) field() doc.JSON { return doc.Member(s.key.String(), s) }

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
