package tabular

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// dates writes a workbook's dates in ISO form. Their own formats would round them, and put day and month in a country's order.
type dates struct {
	showsTime map[int]bool // by the style, for those of dates
	from1904  bool
}

// formatLiterals matches what a number format shows as it is, and its colours and conditions.
var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

func datesOf(book *excelize.File) (dates, error) {
	properties, err := book.GetWorkbookProps()
	d := dates{showsTime: map[int]bool{}, from1904: properties.Date1904 != nil && *properties.Date1904}
	if err != nil || book.Styles == nil || book.Styles.CellXfs == nil {
		return d, err
	}
	for i := range book.Styles.CellXfs.Xf {
		style, err := book.GetStyle(i)
		if err != nil {
			return d, err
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
		code, _, _ = strings.Cut(code, ";") // the others are for values below 0, and for text
		// A format with a place for digits is that of a number with a unit, unless it has a year or seconds.
		hasDigits := strings.ContainsAny(code, "0#?") || strings.Contains(code, "general")
		isNumber := hasDigits && !strings.Contains(code, "yy") && !strings.Contains(code, "ss")
		if strings.ContainsAny(code, "yd") && !isNumber {
			d.showsTime[i] = strings.Contains(code, "h")
		}
	}
	return d, nil
}

// iso returns a cell's date, with its time if it has or shows one, to Excel's own precision of a millisecond.
// A value that no calendar has stays a number. It returns "" for any other cell.
func (d dates) iso(c sheetCell) string {
	showsTime, isDate := d.showsTime[c.Style]
	switch {
	case c.Value == nil:
		return ""
	case c.Type == "d": // stored in ISO form
		return *c.Value
	case !isDate || c.Type != "" && c.Type != "n":
		return ""
	}
	const dayMilliseconds, year10000 = 24 * 60 * 60 * 1000, 2_958_466
	days, err := strconv.ParseFloat(*c.Value, 64)
	isUnreal := !d.from1904 && (days < 1 || days >= 60 && days < 61) // Excel's 0 January and 29 February of 1900
	if isInRange := days >= 0 && days < year10000; err != nil || !isInRange || isUnreal {
		return *c.Value
	}
	milliseconds := int64(math.Round(days * dayMilliseconds))
	day, _ := excelize.ExcelDateToTime(float64(milliseconds/dayMilliseconds), d.from1904) // it fails only below 0
	timeOfDay := time.Duration(milliseconds%dayMilliseconds) * time.Millisecond
	if timeOfDay == 0 && !showsTime {
		return day.Format(time.DateOnly)
	}
	return day.Add(timeOfDay).Format(time.DateOnly + "T" + clockLayout)
}
