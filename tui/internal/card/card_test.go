package card

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

func plain(c canvas.Canvas) string {
	return ansi.Strip(c.Render(theme.New(termenv.Ascii, theme.Unknown, false)))
}

func TestPackFillsColumnsInOrder(t *testing.T) {
	got := Pack([]int{2, 3, 1, 9, 4}, 5, func(height int) int { return height })
	if want := [][]int{{2, 3}, {1}, {9}, {4}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALongListContinuesOnThePageOfItsCursor(t *testing.T) {
	table := doc.Table{Title: "Rows"}
	for i := range 7 {
		table.Rows = append(table.Rows, doc.Row{Cells: []string{fmt.Sprint("row ", i), "x"}})
	}
	c := canvas.New(30, 5, false)
	Flow(c, 30, []Card{List(table, Cursor{At: 4, Focused: true})}, FollowCursor).Draw("[ ]")
	for _, want := range []string{"… continued", "  row 3", "▸ row 4", "page 2/3"} {
		if !strings.Contains(plain(c), want) {
			t.Errorf("no %q in\n%s", want, plain(c))
		}
	}
}
