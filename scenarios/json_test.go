package scenarios

import (
	"strings"
	"testing"
)

func TestOnlyValuesThatAreReadCountTowardsTheLimit(t *testing.T) {
	row := "[" + strings.Repeat("0,", 9_999) + "0]"
	many := "[" + strings.Repeat(row+",", 300) + row + "]"
	sc := parsed(t, `{"format": 1, "x": `+many+`, "inputs": {}, "pins": [{"x": `+many+`, "inputs": {}, "Name": "mine"}]}`)
	if sc.Pins[0].Name != "mine" {
		t.Errorf("the pin is %q", sc.Pins[0].Name)
	}
	_, err := Parse("a", []byte(`{"format": 1, "inputs": {"step": `+many+`}}`))
	if err == nil || !strings.Contains(err.Error(), "more than 3,000,000 values") {
		t.Errorf("got %v", err)
	}
}

func TestATourInJSON(t *testing.T) {
	if tour, err := ParseTour("a", []byte(`{"slide": [{"title": "one"}]}`)); err != nil || tour.Slides[0].Title != "one" {
		t.Errorf("got %v, %v", tour, err)
	}
	_, err := ParseTour("a", []byte("{\"slide\": [{\"title\": \"one\"}],\n\"nam\": 1}"))
	if err == nil || !strings.Contains(err.Error(), `a:2: unknown key "nam"`) {
		t.Errorf("got %v", err)
	}
}
