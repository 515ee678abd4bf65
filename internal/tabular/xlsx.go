package tabular

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// maxWorkbookXML bounds the unpacked parts of a workbook, and maxWorkbookText its sheets as CSV.
	maxWorkbookXML  = 2 << 30
	maxWorkbookText = 128 << 20
	// A sheet's XML shrinks to about a tenth, since each cell has its own address.
	// A part larger than smallPart that has shrunk by more than maxRatio was made to exhaust its reader.
	smallPart = 16 << 20
	maxRatio  = 200

	// unsavedFormula stands in a sheet's text for a formula without a value. A record is a fault if that column is read.
	unsavedFormula = "#UNSAVED-FORMULA!"
)

// A Sheet is a worksheet as the CSV that it would be saved as, with a line for each row.
type Sheet struct {
	Name string
	CSV  []byte
}

// workbookStart matches the name of the first member of a workbook.
var workbookStart = regexp.MustCompile(`^(\[Content_Types]\.xml|_rels/|docProps/|xl/)`)

// MayBeWorkbook reports whether a zip archive that starts with those bytes may be a workbook.
func MayBeWorkbook(start []byte) bool {
	const nameAt = 30
	return len(start) > nameAt && workbookStart.Match(start[nameAt:])
}

// ErrNoWorkbook is the error of ReadWorkbook for any other zip archive.
var ErrNoWorkbook = errorf(Unsupported, "a zip archive; expected a workbook")

// ReadWorkbook returns the sheets of an .xlsx file. Each cell is as Excel shows it, but dates are in ISO form.
func ReadWorkbook(r io.ReaderAt, size int64) ([]Sheet, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		return nil, ErrNoWorkbook
	}
	var unpacked uint64
	for _, f := range archive.File {
		unpacked += min(f.UncompressedSize64, maxWorkbookXML+1)
		if unpacked > maxWorkbookXML || f.UncompressedSize64 > smallPart && f.UncompressedSize64/maxRatio > f.CompressedSize64 {
			return nil, errorf(TooLarge, "a workbook that unpacks to more than %d GiB, or to more than %d times its size; expected its table as CSV",
				maxWorkbookXML>>30, maxRatio)
		}
	}
	book, err := excelize.OpenReader(io.NewSectionReader(r, 0, size))
	if book != nil {
		defer func() { _ = book.Close() }() // it only removes temporary files
	}
	if err != nil {
		return nil, err
	}
	parts, err := worksheetParts(archive)
	if err != nil {
		return nil, err
	}
	dates, err := datesOf(book)
	if err != nil {
		return nil, err
	}
	var sheets []Sheet
	room := maxWorkbookText
	for i, name := range book.GetSheetList() {
		part, ok := parts[book.WorkBook.Sheets.Sheet[i].ID]
		if !ok {
			continue // a chart
		}
		s, err := surveySheet(archive, part, dates)
		if err != nil {
			return nil, err
		}
		text, err := s.write(book, name, room)
		if err != nil {
			return nil, err
		}
		room -= len(text)
		sheets = append(sheets, Sheet{Name: name, CSV: text})
	}
	return sheets, nil
}

// worksheetParts returns the names of the worksheets in the archive, by their ids.
func worksheetParts(archive *zip.Reader) (map[string]string, error) {
	file, err := archive.Open("xl/_rels/workbook.xml.rels")
	if err != nil {
		return nil, errorf(Damaged, "a workbook without the list of its parts; expected a whole file")
	}
	defer func() { _ = file.Close() }()
	var relations struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err = xml.NewDecoder(file).Decode(&relations)
	parts := map[string]string{}
	for _, relation := range relations.List {
		name, isAbsolute := strings.CutPrefix(relation.Target, "/")
		if !isAbsolute {
			name = path.Join("xl", name)
		}
		if path.Base(relation.Type) == "worksheet" {
			parts[relation.ID] = name
		}
	}
	return parts, err
}

// A survey is what the library's rows do not tell of a sheet. They also end silently where it is damaged.
type survey struct {
	// width is the last column that has a value in any row.
	width int
	// own holds the cells that are not as the library shows them, in order: dates, and formulas that have no value.
	own      []ownCell
	ownBytes int
	dates    dates
}

type ownCell struct {
	row, column int32 // from 1
	text        string
}

var errMuchText = errorf(TooLarge, "a workbook with more than %d MiB of text; expected its table as CSV", maxWorkbookText>>20)

func surveySheet(archive *zip.Reader, part string, dates dates) (*survey, error) {
	file, err := archive.Open(part)
	if err != nil {
		return nil, errorf(Damaged, "a workbook without its part %q; expected a whole file", part)
	}
	defer func() { _ = file.Close() }()
	s := &survey{dates: dates}
	decoder := xml.NewDecoder(file)
	for row := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return s, nil
		}
		if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "row" {
			element := sheetRow{Number: row + 1}
			if err := decoder.DecodeElement(&element, &start); err != nil {
				return nil, err
			}
			row = element.Number
			if err := s.add(element); err != nil {
				return nil, err
			}
		}
	}
}

type sheetRow struct {
	Number int         `xml:"r,attr"`
	Cells  []sheetCell `xml:"c"`
}

type sheetCell struct {
	Address string    `xml:"r,attr"`
	Type    string    `xml:"t,attr"`
	Style   int       `xml:"s,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
	Inline  *struct{} `xml:"is"`
}

func (s *survey) add(row sheetRow) (err error) {
	column := 0
	for _, c := range row.Cells {
		if column++; c.Address != "" {
			column, _, err = excelize.CellNameToCoordinates(c.Address)
		}
		if err != nil || row.Number > excelize.TotalRows {
			return errorf(TooLarge, "a sheet with the cell %.20q in row %d; expected one within Excel's limits", c.Address, row.Number)
		}
		hasValue := c.Inline != nil || c.Value != nil && (*c.Value != "" || c.Type == "str")
		text := s.dates.iso(c)
		if c.Formula != nil && !hasValue {
			text = unsavedFormula
		}
		if text != "" {
			s.own = append(s.own, ownCell{int32(row.Number), int32(column), text})
		}
		if s.ownBytes += len(text); s.ownBytes > maxWorkbookText {
			return errMuchText
		}
		if hasValue || c.Formula != nil {
			s.width = max(s.width, column)
		}
	}
	return nil
}

// write returns a sheet as CSV of at most room bytes. A row without values is an empty line, and all others are equally wide.
func (s *survey) write(book *excelize.File, name string, room int) ([]byte, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var text []byte
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		if len(cells) > 0 {
			cells = append(cells, make([]string, max(s.width-len(cells), 0))...)
		}
		for ; len(s.own) > 0 && int(s.own[0].row) <= number; s.own = s.own[1:] {
			if own := s.own[0]; int(own.row) == number && int(own.column) <= len(cells) {
				cells[own.column-1] = own.text
			}
		}
		for _, cell := range cells {
			if strings.ContainsAny(cell, ",\"\r\n") || strings.Trim(cell, " ") != cell {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			if text = append(append(text, cell...), ','); len(text) > room {
				return nil, errMuchText
			}
		}
		text = append(bytes.TrimSuffix(text, []byte(",")), '\n')
	}
	return text, rows.Error()
}
