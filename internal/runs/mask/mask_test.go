package mask

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPatterns(t *testing.T) {
	for message, want := range map[string]string{
		"Error: total is 305.50, but paid $255":                       "total is <n>, but paid $<n>",
		"edition ED030 is sold out until 2024-05-13":                  "edition <id> is sold out until <n>",
		"open /home/kim/notes.txt: no such file":                      "open <path>: no such file",
		`cannot read C:\Users\kim\a.doc or report.pdf`:                "cannot read <path> or <path>",
		"GET https://example.com/a?token=abc timed out after 30s":     "GET <path> timed out after <n>",
		`user 'Kim O\'Neil' isn't in "the blue team"`:                 "user <text> isn't in <text>",
		"no mail for kim@example.com (key=hunter)":                    "no mail for <id> (key=<text>)",
		"seats 1, 2, 3 are taken":                                     "seats <n> are taken",
		"I/O and/or network failure\nthe second line has a secret":    "I/O and/or network failure",
		"Traceback (most recent call last):\n  File x\nKeyError: 'a'": "KeyError: <text>",
		`{"error": {"code": 429, "message": "slow down by 20%"}}`:     "slow down by <n>%",
		"订单12345不存在":                                                  "订单<id>不存在",
		"a quote that is 'never closed":                               "a quote that is <text>",
		"\x1b[1;31mError:\x1b[0m \x1b[1mshelf locked\x1b[0m":          "shelf locked",
		`{"error": "\u001b[31mshelf locked\u001b[0m"}`:                "shelf locked",
		"Request failed with status code 429":                         "Request failed with status code <Too Many Requests>",
		"HTTP 404 Not Found for order 401":                            "HTTP <n> Not Found for order <n>",
		"status 499, exit code 500":                                   "status <n>, exit code <n>",
		"TRUE":                                                        "",
		"500":                                                         "",
	} {
		if got := Pattern(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestAPatternIsShortAndSafeToShow(t *testing.T) {
	got := Pattern("\x1b[2Jwiped \xff" + strings.Repeat("très long ", 100_000))
	if utf8.RuneCountInString(got) > Longest || !strings.Contains(got, "très long") || !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}
