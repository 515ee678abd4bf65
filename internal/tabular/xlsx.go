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
	if err := showDatesAsISO(book); err != nil {
		return nil, err
	}
	var sheets []Sheet
	room := maxWorkbookText
	for i, name := range book.GetSheetList() {
		part, ok := parts[book.WorkBook.Sheets.Sheet[i].ID]
		if !ok {
			continue // a chart
		}
		s, err := surveySheet(archive, part)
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

// formatLiterals matches what a number format shows as it is, and its colours and conditions.
var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// showDatesAsISO replaces each format of a date, whose order of day and month depends on the country.
func showDatesAsISO(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	for i := range book.Styles.CellXfs.Xf {
		style, err := book.GetStyle(i)
		if err != nil {
			return err
		}
		var code string
		switch id := style.NumFmt; {
		case style.CustomNumFmt != nil:
			code = strings.ToLower(formatLiterals.ReplaceAllString(*style.CustomNumFmt, ""))
		case id == 22:
			code = "yh"
		case 14 <= id && id <= 17, 27 <= id && id <= 31, id == 36, id == 50, id == 51, id == 54, id == 57, id == 58: // the built-in dates
			code = "y"
		}
		if !strings.ContainsAny(code, "yd") {
			continue
		}
		iso := "yyyy-mm-dd"
		if strings.Contains(code, "h") {
			iso += `"T"hh:mm:ss`
		}
		replacement, err := book.NewStyle(&excelize.Style{CustomNumFmt: &iso})
		if err != nil {
			return err
		}
		formats := book.Styles.CellXfs.Xf
		formats[i].NumFmtID = formats[replacement].NumFmtID
	}
	return nil
}

// A survey is what the library's rows do not tell of a sheet. They also end silently where it is damaged.
type survey struct {
	// width is the last column that has a value in any row.
	width int
	// unsaved holds the columns, from 1, of each row's formulas that have no value.
	unsaved map[int][]int
}

func surveySheet(archive *zip.Reader, part string) (*survey, error) {
	file, err := archive.Open(part)
	if err != nil {
		return nil, errorf(Damaged, "a workbook without its part %q; expected a whole file", part)
	}
	defer func() { _ = file.Close() }()
	s := &survey{unsaved: map[int][]int{}}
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
	Number int `xml:"r,attr"`
	Cells  []struct {
		Address string    `xml:"r,attr"`
		Type    string    `xml:"t,attr"`
		Formula *struct{} `xml:"f"`
		Value   *string   `xml:"v"`
		Inline  *struct{} `xml:"is"`
	} `xml:"c"`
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
		if c.Formula != nil && !hasValue {
			s.unsaved[row.Number] = append(s.unsaved[row.Number], column)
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
			for _, column := range s.unsaved[number] {
				cells[column-1] = unsavedFormula
			}
		}
		for _, cell := range cells {
			if strings.ContainsAny(cell, ",\"\r\n") || strings.Trim(cell, " ") != cell {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			if text = append(append(text, cell...), ','); len(text) > room {
				return nil, errorf(TooLarge, "a workbook with more than %d MiB of text; expected its table as CSV", maxWorkbookText>>20)
			}
		}
		text = append(bytes.TrimSuffix(text, []byte(",")), '\n')
	}
	return text, rows.Error()
}
