package safefile

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestNamesKeepTheLettersOfAnyScript(t *testing.T) {
	for title, want := range map[string]string{
		"Überprüfung": "überprüfung", "U\u0308berpru\u0308fung": "überprüfung", "Проверка 2": "проверка-2", "日本語・テスト": "日本語-テスト",
		"हिन्दी जाँच": "हिन्दी-जाँच", "اختبار ٣": "اختبار-٣", "\u1112\u1161\u11ab": "한", "İki": "iki",
		"My_agent v1.2": "my-agent-v1-2", "../..\\a/$(b)\x00\u202e c": "a-b-c", "-rf": "rf", "❤\ufe0f ok": "ok", "a\xffb": "a-b",
		"": "scenario", "..": "scenario", "\u0301": "scenario",
		strings.Repeat("a", 39) + " b": strings.Repeat("a", 39), strings.Repeat("𠮷", 200): strings.Repeat("𠮷", 40),
	} {
		got := Name(title)
		if got != want || Name(got) != got {
			t.Errorf("%q: got %q, want %q", title, got, want)
		}
		if err := Create(filepath.Join(t.TempDir(), got+"-20260101-000000-1000.json"), nil, 0o666); err != nil {
			t.Error(err)
		}
	}
}
