package ingest

import (
	"errors"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/agentodds/agentodds/internal/runs"
)

// workbook has a sheet of notes, two of runs, and a hidden one. Its costs are shown rounded, in euros.
func workbook(t testing.TB) string {
	t.Helper()
	book := excelize.NewFile()
	euros, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0.0 "€"`)})
	err = errors.Join(err, book.SetCellStr("Sheet1", "A1", "Notes on the runs"))
	for i, sheet := range []string{"old", "new", "draft"} {
		_, failure := book.NewSheet(sheet)
		err = errors.Join(err, failure,
			book.SetCellStr(sheet, "A1", "Runs in May"),
			book.SetSheetRow(sheet, "B3", &[]string{"Task", "Passed", "Cost"}),
			book.SetCellStr(sheet, "B4", "renew, twice"),
			book.SetCellBool(sheet, "C4", i > 0),
			book.SetCellFloat(sheet, "D4", 0.125, -1, 64),
			book.SetCellStyle(sheet, "D4", "D4", euros))
	}
	err = errors.Join(err, book.SetSheetVisible("draft", false))
	saved, failure := book.WriteToBuffer()
	if err := errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestReadsTheShownSheetsOfAWorkbook(t *testing.T) {
	set := checkReads(t, workbook(t), Options{}, "renew, twice failed 0t $0.125\nrenew, twice ok 0t $0.125\n")
	checkWarns(t, set, `the sheets "old" and "new" are read as one set`)
	if currency := set.Runs[0].Currency; currency != "EUR" {
		t.Errorf("the currency is %q", currency)
	}
}

func TestPicksASheet(t *testing.T) {
	only, err := runs.ParseConditions([]string{"sheet=old"})
	if err != nil {
		t.Fatal(err)
	}
	checkNoWarnings(t, checkReads(t, workbook(t), Options{Where: only}, "renew, twice failed 0t $0.125\n"))
}

func TestASheetOfOutcomesJoinsOneOfCalls(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("calls")
	err = errors.Join(err,
		book.SetSheetRow("Sheet1", "A1", &[]string{"run", "passed"}), book.SetSheetRow("Sheet1", "A2", &[]string{"r1", "yes"}),
		book.SetSheetRow("calls", "A1", &[]string{"run", "tool", "error"}), book.SetSheetRow("calls", "A2", &[]string{"r1", "pay", "no"}))
	saved, failure := book.WriteToBuffer()
	if err := errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	checkReads(t, saved.String(), Options{}, " ok pay0\n")
}

func TestCellsBesideTheTable(t *testing.T) {
	saved := func(cells ...string) string {
		book := excelize.NewFile()
		err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]string{"task", "passed"}), book.SetSheetRow("Sheet1", "A2", &[]string{"a", "yes"}))
		for _, cell := range cells {
			err = errors.Join(err, book.SetCellStr("Sheet1", cell, "remark"))
		}
		file, failure := book.WriteToBuffer()
		if err := errors.Join(err, failure); err != nil {
			t.Fatal(err)
		}
		return file.String()
	}
	checkReads(t, saved("XFD2", "XFD9"), Options{}, "a ok\nleft out line 9\n")
	var many []string
	for column := range mostColumns {
		name, _ := excelize.CoordinatesToCellName(3+column, 2)
		many = append(many, name)
	}
	checkRefuses(t, saved(many...), Options{}, "2,000 columns in use")
}

func TestADateCellIsReadHoweverItIsShown(t *testing.T) {
	book := excelize.NewFile()
	when := time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)
	err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]string{"passed", "time"}), book.SetCellStr("Sheet1", "A2", "yes"), book.SetCellValue("Sheet1", "B2", when))
	saved, failure := book.WriteToBuffer()
	if err := errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	if start := checkReads(t, saved.String(), Options{}, " ok\n").Runs[0].Start; start != when.UnixNano() {
		t.Errorf("the run starts at %v", time.Unix(0, start))
	}
}
