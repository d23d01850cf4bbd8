package parallel

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestResultsComeInOrderUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var got []int
	err := InOrder(ctx, 1000, func(i int) int { return i * i }, func(i, square int) {
		got = append(got, square)
		if i == 4 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || fmt.Sprint(got) != "[0 1 4 9 16]" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "boom") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_ = InOrder(t.Context(), 3, func(int) int { panic("boom") }, func(int, int) {})
}

func TestBothRunsBothAndPassesOnAPanic(t *testing.T) {
	ran := false
	defer func() {
		if cause := fmt.Sprint(recover()); !ran || !strings.Contains(cause, "boom") {
			t.Errorf("the first ran: %v; recovered %q", ran, cause)
		}
	}()
	Both(func() { ran = true }, func() { panic("boom") })
}
