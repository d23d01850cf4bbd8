package golden

import "testing"

func TestOnlyTheLastDigitsOfFullNumbersMayDiffer(t *testing.T) {
	for _, c := range []struct {
		got, want string
		same      bool
	}{
		{`"success": 0.8110242629159001`, `"success": 0.8110242629159`, true},
		{`"cost": 0.30000000000000004`, `"cost": 0.3`, true},
		{`"success": 0.8110252629159`, `"success": 0.8110242629159`, false},
		{`"success": 0.8110242629159`, `"given_up": 0.8110242629159`, false},
		{"81.1%", "81.10%", false},
		{"1767225600000000001", "1767225600000000000", false},
		{"1 2", "1", false},
	} {
		if same(c.got, c.want) != c.same {
			t.Errorf("%q against %q: want %v", c.got, c.want, c.same)
		}
	}
}
