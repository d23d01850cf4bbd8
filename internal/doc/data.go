package doc

import (
	"bytes"
	"encoding/json"
	"math"
)

// Data is an answer for programs. Each form is made only when it is asked for.
type Data struct {
	JSON func() JSON
	CSV  func() Sheet
}

// JSON is an encoded value. Nil is null.
type JSON []byte

// MarshalJSON lets it be a field of a struct.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == nil {
		return []byte("null"), nil
	}
	return j, nil
}

// Encode takes a value of our own making, in which a number that may not be finite is a Number.
func Encode[T any](value T) JSON {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false) // the patterns of errors are full of angle brackets
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(b.Bytes())
}

// Member is an object of one member, for a name that comes from a table of settings or figures.
func Member[T any](name string, value T) JSON { return Encode(map[string]T{name: value}) }

// Join gives one object with the members of all, in order. A nil part has none.
func Join(objects ...JSON) JSON {
	var members [][]byte
	for _, object := range objects {
		if len(object) > len("{}") {
			members = append(members, object[1:len(object)-1])
		}
	}
	return JSON("{" + string(bytes.Join(members, []byte(","))) + "}")
}

// A Number is null where it is undefined or unbounded.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// A Sheet is the rows of a CSV file, the header first. Text in it has been through text.Cell.
type Sheet [][]string
