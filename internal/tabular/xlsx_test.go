package tabular

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWorkbookIsReadAsExcelShowsIt(t *testing.T) {
	content := readTestFile(t, "openpyxl.xlsx")
	sheets, err := ReadWorkbook(bytes.NewReader(content), int64(len(content)))
	if err != nil || len(sheets) != 2 {
		t.Fatal(sheets, err)
	}
	const people = "name,day,at,code,sum\n\"Ash, \"\"Ann\"\"\",2024-03-05,2024-03-05T13:04:05,00042," + unsavedFormula + "\n\n\" Bo\",1999-12-31,,TRUE,"
	if got := strings.TrimSpace(string(sheets[0].CSV)); got != people || sheets[0].Name != "People" {
		t.Errorf("the sheet %s is\n%s\nwant\n%s", sheets[0].Name, got, people)
	}
	if got := string(sheets[1].CSV); got != "1,,\n1,2,3\n" {
		t.Errorf("the second sheet is %q; want its rows equally wide", got)
	}
}

// The cell B2 has the format of a day, and C2 that of a day and a time.
func TestDatesKeepWhatTheirFormatsRound(t *testing.T) {
	for _, c := range []struct{ cell, attributes, value, want string }{
		{"C2", "", "45356.54451016204", "2024-03-05T13:04:05.678"},
		{"C2", "", "45657.99999884259", "2024-12-31T23:59:59.9"},
		{"C2", "", "45657.9999999999", "2025-01-01T00:00:00"},
		{"C2", "", "34.04309490740741", "1900-02-03T01:02:03.4"},
		{"B2", "", "45356.99999884259", "2024-03-05T23:59:59.9"},
		{"B2", "", "-3.5", "-3.5"},
		{"B2", "", "60", "60"},
		{"B2", "", "0.5", "0.5"},
		{"B2", ` t="d"`, "2024-03-05T13:04:05.678", "2024-03-05T13:04:05.678"},
		{"B2", ` t="str"`, "45356", "45356"},
	} {
		cell := regexp.MustCompile(`(<c r="` + c.cell + `" s="\d+")[^>]*><v>[^<]*`)
		content := withSheet(t, func(s string) string { return cell.ReplaceAllString(s, "$1"+c.attributes+"><v>"+c.value) })
		sheets, err := ReadWorkbook(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(sheets[0].CSV), ","+c.want+",") {
			t.Errorf("%s in %s gives\n%s\nwant %s", c.value, c.cell, sheets[0].CSV, c.want)
		}
	}
}

func TestAFormatTellsADateFromANumberWithAUnit(t *testing.T) {
	for format, isDate := range map[string]bool{
		"dd/mm/yyyy;0": true, "[>0]dd/mm;0": true, "dd/mm/yyyy 00:00": true, "dd.mm. hh:mm:ss,000": true, "dddd": true,
		"0.00 USD": false, "USD #": false, "General days": false, "?/? yd": false,
	} {
		book := excelize.NewFile()
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		var content bytes.Buffer
		err = errors.Join(err, book.SetCellValue("Sheet1", "A1", 45356.5432), book.SetCellStyle("Sheet1", "A1", "A1", style), book.Write(&content))
		sheets, readErr := ReadWorkbook(bytes.NewReader(content.Bytes()), int64(content.Len()))
		if err = errors.Join(err, readErr); err != nil || (string(sheets[0].CSV) == "2024-03-05T13:02:12.48\n") != isDate {
			t.Errorf("%s gives %s, %v", format, sheets, err)
		}
	}
}

func TestAnUnsavedFormulaIsAFault(t *testing.T) {
	table, err := Open(bytes.NewReader(readTestFile(t, "openpyxl.xlsx")))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := scanAll(t, table), `2:bad_record 4:" Bo","1999-12-31",null,"TRUE",null`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// withSheet returns the test's workbook with a change to the XML of its first sheet.
func withSheet(t *testing.T, change func(string) string) []byte {
	content := readTestFile(t, "openpyxl.xlsx")
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil || !MayBeWorkbook(content) {
		t.Fatal("no workbook", err)
	}
	var changed bytes.Buffer
	w := zip.NewWriter(&changed)
	for _, f := range archive.File {
		from, openErr := f.Open()
		to, createErr := w.Create(f.Name)
		part, readErr := io.ReadAll(from)
		if f.Name == "xl/worksheets/sheet1.xml" {
			part = []byte(change(string(part)))
		}
		_, writeErr := to.Write(part)
		err = errors.Join(err, openErr, createErr, readErr, writeErr)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return changed.Bytes()
}

func TestDamagedAndAbsurdWorkbooksAreRefused(t *testing.T) {
	for want, change := range map[string]func(string) string{
		"unexpected EOF":        func(s string) string { return s[:strings.Index(s, `<row r="4"`)] },
		"within Excel's limits": func(s string) string { return strings.Replace(s, `<row r="4"`, `<row r="99999999"`, 1) },
		"200 times its size":    func(s string) string { return s + strings.Repeat(" ", smallPart) },
	} {
		content := withSheet(t, change)
		if _, err := ReadWorkbook(bytes.NewReader(content), int64(len(content))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v; want %q", err, want)
		}
	}
}
