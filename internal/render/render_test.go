package render

import (
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/doc"
)

func example() doc.Document {
	table := doc.Table{Title: "Outcome", Head: []string{"", "share"}, Notes: []string{"It is exact.", "Of 20 steps."}}
	table.Add("Success <all>", "35.8%")
	table.Add("Wrong", "4%")
	section := doc.Section{Heading: "The model"}
	section.Add(table, doc.Table{Title: "Empty"})
	d := doc.Document{Title: "shop", Caveats: []string{"It is exact.", ""}, Warnings: []string{"Few runs."}, Sections: []doc.Section{section, {Heading: "Blank"}}}
	d.Say("", "35.8% succeed.", "Most fail.")
	d.Data.JSON = func() doc.JSON {
		return doc.Join(doc.Member("a", []float64{1, 2.5}), doc.Member("b", []string{"[\n 1]"}))
	}
	d.Data.CSV = func() doc.Sheet { return doc.Sheet{{"name"}, {"a,b"}} }
	return d
}

func written(t *testing.T, format Format) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, format, example()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextAndData(t *testing.T) {
	for format, want := range map[Format]string{
		Text: "shop\n\n35.8% succeed.\nMost fail.\n\nHow sure this is\n  It is exact.\n\nWarnings\n  Few runs.\n\n== The model ==\n\n" +
			"Outcome\n                 share\n  Success <all>  35.8%\n  Wrong             4%\n  Of 20 steps.\n",
		JSON: "{\n  \"a\": [1, 2.5],\n  \"b\": [\n    \"[\\n 1]\"\n  ]\n}\n",
		CSV:  "name\n\"a,b\"\n",
	} {
		if got := written(t, format); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestPagesHaveTheSameWordsAsText(t *testing.T) {
	for format, row := range map[Format]string{Markdown: `| Success \<all> | 35.8% |`, HTML: `Success &lt;all&gt;</th><td data-head="share">35.8%`} {
		page := written(t, format)
		for _, want := range []string{"35.8% succeed.", "Most fail.", "It is exact.", "A warning: Few runs.", row, "Of 20 steps."} {
			if strings.Count(page, want) != 1 {
				t.Errorf("%s must have %q once:\n%s", format, want, page)
			}
		}
	}
}

func TestANameIsNotBrokenAtItsHyphen(t *testing.T) {
	if got := strings.Join(wrap("never: order-21, order-22", 23), "|"); got != "never: order-21,|order-22" {
		t.Errorf("got %q", got)
	}
}

func TestTextFitsANarrowTerminal(t *testing.T) {
	long := strings.Repeat("word ", 40)
	d := doc.Document{Answer: long, Also: []string{long}, Caveats: []string{long}}
	got := TextFor(60, d)
	for line := range strings.Lines(got) {
		if len(line) > 61 {
			t.Errorf("%q is too long", line)
		}
	}
	if strings.Count(got, "word") != 120 || !strings.Contains(TextFor(0, d), long) {
		t.Errorf("words are lost, or a file's answer is not on one line:\n%s", got)
	}
}
