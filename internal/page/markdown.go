package page

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/internal/version"
)

var (
	// inlineMark is what has a meaning anywhere in a line, in CommonMark or on GitHub.
	inlineMark = regexp.MustCompile("[][\\\\|*_`<#&~$@]")
	// bareLink is the start of an address, up to the mark that makes it a link.
	bareLink = regexp.MustCompile(`(?i)(www)(\.)|(\w)(://)`)
	// blockMark starts a list, a quote or a rule.
	blockMark = regexp.MustCompile(`^([-+>])|^(\d+)([.)](?: |$))`)
)

// markdownText keeps s as text in a heading or a cell.
func markdownText(s string) string {
	s = inlineMark.ReplaceAllString(text.Clean(s), `\$0`)
	return bareLink.ReplaceAllString(s, `$1$3\$2$4`)
}

// markdownParagraph keeps s as text at the start of a line.
func markdownParagraph(s string) string {
	return blockMark.ReplaceAllString(strings.TrimSpace(markdownText(s)), `$2\$1$3`)
}

// WriteMarkdown writes the document without its pictures, for GitHub and the like.
func (d Document) WriteMarkdown(w io.Writer) error {
	d = d.withoutBlanks()
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", markdownText(d.Title))
	writeParagraphs(&b, d.About)
	fmt.Fprintf(&b, "\n**%s**\n", strings.TrimSpace(markdownText(d.Answer)))
	writeParagraphs(&b, d.Also...)
	b.WriteString("\nHow sure this is:\n\n")
	for _, sentence := range d.Sure {
		b.WriteString("- " + markdownParagraph(sentence) + "\n")
	}
	for _, part := range d.Parts {
		writePart(&b, part)
	}
	// An indented block, since no text in it can end it.
	fmt.Fprintf(&b, "\n## To make this again\n\n    %s\n", d.CommandLine())
	writeParagraphs(&b, d.Needs+" Made by agentodds "+version.String()+".")
	_, err := io.WriteString(w, b.String())
	return err
}

func writePart(b *strings.Builder, part Part) {
	if part.IsDetail {
		fmt.Fprintf(b, "\n<details><summary>%s</summary>\n", html.EscapeString(text.Clean(part.Heading)))
		defer b.WriteString("\n</details>\n")
	} else {
		fmt.Fprintf(b, "\n## %s\n", markdownText(part.Heading))
	}
	writeParagraphs(b, part.Lead...)
	for _, block := range part.Blocks {
		if !block.Section.Empty() {
			writeSection(b, block.Section)
		}
	}
}

func writeSection(b *strings.Builder, s report.Section) {
	fmt.Fprintf(b, "\n### %s\n", markdownText(s.Title))
	if columns := len(s.Widths()); len(s.Rows) > 0 {
		b.WriteString("\n")
		writeRow(b, padded(s.Head, columns))
		b.WriteString("|---" + strings.Repeat("|--:", columns-1) + "|\n")
		for _, r := range s.Rows {
			writeRow(b, padded(r.Cells, columns))
		}
	}
	writeParagraphs(b, s.Notes...)
}

func writeRow(b *strings.Builder, cells []string) {
	for _, cell := range cells {
		b.WriteString("| " + markdownText(cell) + " ")
	}
	b.WriteString("|\n")
}

func writeParagraphs(b *strings.Builder, paragraphs ...string) {
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			b.WriteString("\n" + markdownParagraph(paragraph) + "\n")
		}
	}
}
