package interop

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/scenarios"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// rendered gives the tags and the text of a report in which a user wrote all that they can.
func rendered(t *testing.T, words string) (tags []string, text string) {
	t.Helper()
	tour, err := scenarios.ParseTour("a", []byte(strings.ReplaceAll(
		"name = X\ndescription = X\n[[slide]]\ntitle = X\ntext = X\nview = 'steps'\n[[slide.set.step]]\nname = X", "X", "'''"+words+"'''")))
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Evaluate(t.Context(), engine.Request{Settings: tour.Slides[0].Settings}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var markdown, page strings.Builder
	d := answer.Tour(answer.PlayedTour{Tour: tour, Results: []*engine.Result{result}})
	if err := render.Write(&markdown, render.Markdown, d); err != nil {
		t.Fatal(err)
	}
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Convert([]byte(markdown.String()), &page); err != nil {
		t.Fatal(err)
	}
	return tag.FindAllString(page.String(), -1), html.UnescapeString(tag.ReplaceAllString(page.String(), ""))
}

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	wantTags, plain := rendered(t, "WORDS")
	for _, words := range []string{
		"- a", "+ a", "* a", "-", "1. a", "12) a", "1.", "- [x] a", "# a", "a #", "> a", "---", "- - -", "***", "___", "===",
		"```go", "~~~", "    a", "a\n- b\n\n    c\n---", "a | b", `a \| b`, `a\`, "[a](b)", "![a](b)", "[a]: b", "[^1]: a",
		"<b>a</b>", "<!-- a", "<https://example.com>", "https://example.com/a_b", "www.example.com", "a@example.com",
		"*a* _b_ `c` ~~d~~ $e$", "&amp; &#35;", "89.6% or 2.5",
	} {
		tags, text := rendered(t, words)
		want := strings.ReplaceAll(plain, "WORDS", words)
		if !slices.Equal(tags, wantTags) || !slices.Equal(strings.Fields(text), strings.Fields(want)) {
			t.Errorf("%q gives %v and\n%s", words, tags, text)
		}
	}
}
