package report

import (
	"fmt"
	"regexp"
	"strings"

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

func writeMarkdown(b *strings.Builder, s Section) {
	if s.Empty() {
		return
	}
	fmt.Fprintf(b, "\n### %s\n", markdownText(s.Title))
	if columns := len(s.widths()); len(s.Rows) > 0 {
		row := func(cells []string) {
			padded := make([]string, columns)
			for i, cell := range cells {
				padded[i] = markdownText(cell)
			}
			b.WriteString("| " + strings.Join(padded, " | ") + " |\n")
		}
		b.WriteString("\n")
		row(s.Head)
		b.WriteString("|---" + strings.Repeat("|--:", columns-1) + "|\n")
		for _, r := range s.Rows {
			row(r.Cells)
		}
	}
	writeParagraphs(b, s.Notes)
}

func writeParagraphs(b *strings.Builder, notes []string) {
	for _, note := range notes {
		b.WriteString("\n" + markdownParagraph(note) + "\n")
	}
}
