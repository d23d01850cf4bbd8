package render

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/text"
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

// markdownOf is the document without its pictures, for GitHub and the like.
func markdownOf(d doc.Document) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", markdownText(d.Title))
	writeParagraphs(&b, d.About)
	fmt.Fprintf(&b, "\n**%s**\n", strings.TrimSpace(markdownText(d.Answer)))
	writeParagraphs(&b, d.Also...)
	writeBlocks(&b, d.Opening)
	b.WriteString("\n" + caveatsHeading + ":\n\n")
	for _, sentence := range d.Caveats {
		b.WriteString("- " + markdownParagraph(sentence) + "\n")
	}
	for _, section := range d.Sections {
		writeSection(&b, section)
	}
	// An indented block, since no text in it can end it.
	fmt.Fprintf(&b, "\n## To make this again\n\n    %s\n", d.CommandLine())
	writeParagraphs(&b, madeBy(d.Origin))
	return b.String()
}

func writeSection(b *strings.Builder, section doc.Section) {
	if section.IsDetail {
		fmt.Fprintf(b, "\n<details><summary>%s</summary>\n", html.EscapeString(text.Clean(section.Heading)))
		defer b.WriteString("\n</details>\n")
	} else {
		fmt.Fprintf(b, "\n## %s\n", markdownText(section.Heading))
	}
	writeParagraphs(b, section.Lead...)
	writeBlocks(b, section.Blocks)
}

func writeBlocks(b *strings.Builder, blocks []doc.Block) {
	for _, block := range blocks {
		if !block.Table.Empty() {
			writeTable(b, block.Table)
		}
	}
}

func writeTable(b *strings.Builder, s doc.Table) {
	fmt.Fprintf(b, "\n### %s\n", markdownText(s.Title))
	if columns := len(s.Widths()); len(s.Rows) > 0 {
		b.WriteString("\n")
		writeRow(b, padded(s.Head, columns))
		b.WriteString("|---" + strings.Repeat("|--:", columns-1) + "|\n")
		for _, r := range s.Rows {
			writeRow(b, padded(r.Cells, columns))
		}
	}
	if s.Facts != nil {
		b.WriteString("\n")
	}
	for _, fact := range s.Facts {
		fmt.Fprintf(b, "- **%s:** %s\n", fact.Label, markdownText(fact.Text))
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
