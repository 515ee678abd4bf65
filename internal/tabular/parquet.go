package tabular

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
)

// Parquet stores a table as its leaves: the columns that have no children. A row of a leaf is one or more entries, each
// with two levels. The definition level counts the things around the entry that are there, though they might have been
// null or empty. The repetition level is the depth of the list that the entry continues, or 0 if it starts a row.
//
// parquet-go decodes the pages of each leaf in order, while the parts are cut. A part only refers to spans of those pages,
// and its Load turns them into values. parquet_schema.go has the tree of columns, parquet_labels.go what Arrow and pandas
// add to it, parquet_value.go the text of a value or a list, and parquet_writers.go what some writers do that parquet-go misreads.

// valueWeight is about the memory of a loaded value, besides its bytes.
const valueWeight = 8

// maxRowWeight is the most memory that one row of a leaf may take. It is above any board as a list of numbers.
const maxRowWeight = 1 << 30

// parquet-go does not reuse the memory of huge pages, such as DuckDB's of 100 MB, and the collector
// by itself lets four of them pile up. So it is run after each page that is larger than hugePage.
const hugePage = 32 << 20

var errLeafRows = errors.New("a column whose rows are not those of its row group")

type parquetFile struct {
	*parquet.File
	source  *watchedFile
	schema  *Schema
	columns []*parquetNode
	// unpadded opens the file again, with codecs that take off fastparquet's padding.
	unpadded func() (*parquet.File, error)
	// hasHugeGarbage tells that the last page was above hugePage.
	hasHugeGarbage atomic.Bool
}

// OpenParquet reads the footer of a Parquet file. Here and in the table's parts, a failure
// of r is returned as it is, and any other error is an [*Error].
func OpenParquet(r io.ReaderAt, size int64) (_ *Table, err error) {
	f := &parquetFile{source: &watchedFile{ReaderAt: r}}
	defer f.explain(&err)
	open := func(codecs ...compress.Codec) (*parquet.File, error) {
		return parquet.OpenFile(f.source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(codecs...))
	}
	f.unpadded = sync.OnceValues(func() (*parquet.File, error) { return open(unpaddingCodecs()...) })
	if f.File, err = open(); err != nil {
		return nil, errors.New("no Parquet footer that can be decoded")
	}
	t := &Table{Format: "Parquet", Labels: map[string]string{}, Writer: f.Metadata().CreatedBy, Parts: f.parts}
	for _, label := range f.Metadata().KeyValueMetadata {
		t.Labels[label.Key] = label.Value
	}
	if err := f.readSchema(t.Labels); err != nil {
		return nil, err
	}
	t.Schema = f.schema
	if t.Groups, err = f.groups(); err != nil {
		return nil, err
	}
	first := slices.IndexFunc(t.Groups, func(g Group) bool { return g.Rows > 0 })
	for _, node := range f.columns {
		t.Columns = append(t.Columns, Column{Name: node.path, RowBytes: f.rowBytes(node, first)})
	}
	return t, nil
}

// A watchedFile keeps a failure to read, which parquet-go reports just as it does damage.
type watchedFile struct {
	io.ReaderAt
	failure atomic.Pointer[error]
}

func (w *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	n, err := w.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		failure := err
		w.failure.Store(&failure)
	}
	return n, err
}

// explain is deferred wherever parquet-go is called, which can panic on a damaged file.
// It gives an error the form that OpenParquet promises.
func (f *parquetFile) explain(err *error) {
	if recover() != nil {
		*err = errors.New("data that cannot be decoded")
	}
	if _, isExplained := errors.AsType[*Error](*err); *err == nil || isExplained {
		return
	}
	if failure := f.source.failure.Load(); failure != nil {
		*err = *failure
		return
	}
	*err = errorf(Damaged, "%v; expected a whole Parquet file", *err)
}

func (f *parquetFile) groups() ([]Group, error) {
	var groups []Group
	var offset, rows int64
	for _, g := range f.Metadata().RowGroups {
		if len(g.Columns) == 0 || g.NumRows < 0 || g.NumRows > math.MaxInt64-rows {
			return nil, errors.New("a row group that does not fit the schema")
		}
		rows += g.NumRows
		first := &g.Columns[0].MetaData
		start := first.DataPageOffset
		if first.DictionaryPageOffset > 0 {
			start = min(start, first.DictionaryPageOffset)
		}
		offset = max(offset, min(start, f.Size()-1))
		groups = append(groups, Group{Offset: offset, Rows: g.NumRows})
	}
	return groups, nil
}

// rowBytes returns the average size of a column's rows in a group, or 0 for the group -1.
func (f *parquetFile) rowBytes(column *parquetNode, group int) (size int64) {
	if group < 0 {
		return 0
	}
	g := &f.Metadata().RowGroups[group]
	for _, chunk := range g.Columns[column.firstLeaf:min(column.endLeaf, len(g.Columns))] {
		size += chunk.MetaData.TotalUncompressedSize
	}
	return size / g.NumRows
}

func (f *parquetFile) parts(group int, r Request) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		var queues []*pageQueue
		for _, leaf := range f.leavesOf(r) {
			queue := &pageQueue{file: f, group: group, leaf: leaf}
			defer queue.close()
			queues = append(queues, queue)
		}
		for left := f.Metadata().RowGroups[group].NumRows; left > 0; {
			part, err := f.nextPart(queues, r, int(min(left, int64(r.Rows))))
			if err != nil {
				yield(Part{}, err)
				return
			}
			left -= int64(part.rows)
			if !yield(Part{Rows: part.rows, load: part.load, release: part.release}, nil) {
				return
			}
		}
	}
}

// leavesOf returns the indexes of the leaves that a request needs.
func (f *parquetFile) leavesOf(r Request) (leaves []int) {
	if r.Exact {
		for leaf := range f.schema.Leaves {
			leaves = append(leaves, leaf)
		}
		return leaves
	}
	for _, i := range r.Columns {
		for leaf := f.columns[i].firstLeaf; leaf < f.columns[i].endLeaf; leaf++ {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// nextPart takes at most that many rows from each leaf, and no more than fit the request's bytes.
func (f *parquetFile) nextPart(queues []*pageQueue, r Request, rows int) (_ *parquetPart, err error) {
	defer f.explain(&err)
	for _, queue := range queues {
		if rows, err = queue.fill(rows, r.Bytes); err != nil {
			return nil, err
		}
	}
	part := &parquetPart{file: f, request: r, rows: rows, spans: make(map[int][]pageSpan, len(queues))}
	for _, queue := range queues {
		part.spans[queue.leaf] = queue.take(rows)
	}
	return part, nil
}

// storedValues are values as Parquet stores them: numbers are little-endian, but a boolean takes a byte.
type storedValues struct {
	data    []byte
	width   int      // or 0 if that varies
	offsets []uint32 // then of each value's start, and of the last one's end
}

func storedValuesOf(page parquet.Page, t *LeafType) storedValues {
	values := page.Data()
	data, offsets := values.Data()
	if t.Physical == format.Boolean {
		bits := data
		data = make([]byte, 8*len(bits))
		for i := range data {
			data[i] = bits[i/8] >> (i % 8) & 1
		}
	}
	return storedValues{data, t.storedWidth, offsets}
}

func (v *storedValues) at(i int) []byte {
	if v.width > 0 {
		return v.data[i*v.width : (i+1)*v.width : (i+1)*v.width]
	}
	return v.data[v.offsets[i]:v.offsets[i+1]:v.offsets[i+1]]
}

// A parquetPage is a decoded page of a leaf.
type parquetPage struct {
	*LeafType
	owner parquet.Page // of the memory; it counts its users
	// The levels are empty if they can only be 0.
	repetitions, definitions []uint8
	// An entry that is not null has the next of the values or, if there are indexes, the one at the next index.
	values  storedValues
	indexes []int32
	// entryWeight is about the memory of an entry once it is loaded.
	entryWeight int
	categories  []byte // for Leaf.Categories
}

func (p *parquetPage) value(i int) []byte {
	if p.indexes != nil {
		i = int(p.indexes[i])
	}
	return p.values.at(i)
}

// A pageSpan is the entries of a page from one up to another. It is a user of the page.
type pageSpan struct {
	*parquetPage
	from, to  int
	nextValue int // the number of values before the entry from
	rows      int // that start in the span
}

// A pageQueue holds the pages of a leaf in one row group that are decoded, and not yet in a part.
type pageQueue struct {
	file        *parquetFile
	group, leaf int
	pages       parquet.Pages // nil before the first page
	entries     int64         // that have been read
	hasEnded    bool
	dictionary  parquetPage
	spans       []pageSpan
	// err is why the next page cannot be read. It is reported when the rows before it have been taken.
	err error
}

func (q *pageQueue) close() {
	for _, span := range q.spans {
		parquet.Release(span.owner)
	}
	if q.pages != nil {
		_ = q.pages.Close() // which only frees memory
	}
}

// fill reads pages until it has that many whole rows, or about that weight, and returns the number of rows.
func (q *pageQueue) fill(wanted, limit int) (int, error) {
	// A list may go on in the next page, so it is known to be whole only when another starts or the leaf ends.
	open := min(int(q.file.schema.Leaves[q.leaf].Repeated), 1)
	rows, weight := 0, 0.0
	for i := 0; rows-open < wanted && (rows <= open || weight < float64(limit)); i++ {
		if weight > maxRowWeight && rows <= open {
			return 0, errorf(TooLarge, "a row of more than 1 GiB; expected a smaller one")
		}
		if i == len(q.spans) && q.err == nil && !q.hasEnded {
			q.err = q.add()
		}
		if i == len(q.spans) {
			if q.hasEnded {
				open = 0
			}
			break
		}
		span := &q.spans[i]
		spanWeight := float64(span.to-span.from) * float64(span.entryWeight)
		fitting := max(float64(limit)-weight, 0) / spanWeight * float64(span.rows)
		rows += int(min(float64(span.rows), fitting+1+float64(open)))
		weight += spanWeight
	}
	if rows <= open {
		return 0, cmp.Or(q.err, errLeafRows)
	}
	return min(rows-open, wanted), nil
}

// add queues the next page, and notes whether it is the last.
func (q *pageQueue) add() (err error) {
	defer q.file.explain(&err)
	g := &q.file.Metadata().RowGroups[q.group]
	t := q.file.schema.Leaves[q.leaf]
	var span pageSpan
	total := g.NumRows
	if t.index != nil {
		span = q.nextIndexPage(t)
	} else {
		total = g.Columns[q.leaf].MetaData.NumValues
		span, err = q.nextPage(t)
	}
	if err != nil {
		return err
	}
	if q.entries == 0 && t.Repeated > 0 && span.repetitions[0] != 0 {
		return errLeafRows
	}
	q.spans = append(q.spans, span)
	q.entries += int64(span.to)
	q.hasEnded = q.entries >= total
	return nil
}

// nextPage returns all of the next page that has entries.
func (q *pageQueue) nextPage(t *LeafType) (_ pageSpan, err error) {
	if q.pages == nil {
		if q.pages, err = q.file.pagesOf(q.group, q.leaf); err != nil {
			return pageSpan{}, err
		}
	}
	if q.file.hasHugeGarbage.Swap(false) {
		debug.FreeOSMemory()
	}
	decoded, err := q.pages.ReadPage()
	for err == nil && decoded.NumValues() == 0 {
		parquet.Release(decoded)
		decoded, err = q.pages.ReadPage()
	}
	if errors.Is(err, io.EOF) {
		return pageSpan{}, errLeafRows
	} else if err != nil {
		return pageSpan{}, err
	}
	q.file.hasHugeGarbage.Store(decoded.Size() > hugePage)
	entries := int(decoded.NumValues())
	page := parquetPage{LeafType: t}
	if dictionary := decoded.Dictionary(); dictionary == nil {
		page.values = storedValuesOf(decoded, t)
		page.entryWeight = valueWeight + len(page.values.data)/entries
	} else {
		if q.dictionary.LeafType == nil {
			q.dictionary = dictionaryPage(dictionary, t)
		}
		page = q.dictionary
		indexes := decoded.Data()
		page.indexes = indexes.Int32()
	}
	page.owner, page.categories = decoded, q.dictionary.categories
	page.repetitions, page.definitions = decoded.RepetitionLevels(), decoded.DefinitionLevels()
	return pageSpan{parquetPage: &page, to: entries, rows: int(decoded.NumRows())}, nil
}

// dictionaryPage returns what the pages with indexes into a dictionary have in common.
func dictionaryPage(dictionary parquet.Dictionary, t *LeafType) parquetPage {
	page := parquetPage{LeafType: t, values: storedValuesOf(dictionary.Page(), t), entryWeight: valueWeight}
	for i := range dictionary.Len() {
		value := page.values.at(i)
		page.entryWeight = max(page.entryWeight, valueWeight+len(value))
		if t.IsCategory {
			page.categories = t.appendPlain(page.categories, value)
		}
	}
	return page
}

// nextIndexPage makes the next page of a pandas RangeIndex, which the file only describes.
func (q *pageQueue) nextIndexPage(t *LeafType) pageSpan {
	const pageRows = 1 << 16
	groups := q.file.Metadata().RowGroups
	first := q.entries
	for _, g := range groups[:q.group] {
		first += g.NumRows
	}
	rows := int(min(groups[q.group].NumRows-q.entries, pageRows))
	page := &parquetPage{LeafType: t, definitions: bytes.Repeat([]byte{1}, rows), entryWeight: valueWeight + t.Width}
	page.values.width = t.Width
	for row := range int64(rows) {
		page.values.data = binary.LittleEndian.AppendUint64(page.values.data, uint64(t.index.Start+(first+row)*t.index.Step))
	}
	return pageSpan{parquetPage: page, to: rows, rows: rows}
}

// take removes that many whole rows.
func (q *pageQueue) take(rows int) (taken []pageSpan) {
	for len(q.spans) > 0 {
		first := &q.spans[0]
		if first.rows <= rows {
			rows -= first.rows
			taken = append(taken, *first)
			q.spans[0] = pageSpan{}
			q.spans = q.spans[1:]
			continue
		}
		if head := first.cut(rows); head.to > head.from {
			parquet.Retain(head.owner)
			taken = append(taken, head)
		}
		break
	}
	return taken
}

// cut removes and returns all before the span's row of that index.
func (s *pageSpan) cut(rows int) pageSpan {
	end := s.from + rows
	if s.Repeated > 0 {
		end = s.from - 1
		for range rows + 1 {
			end += 1 + bytes.IndexByte(s.repetitions[end+1:], 0)
		}
	}
	head := *s
	head.to, head.rows = end, rows
	s.from, s.rows = end, s.rows-rows
	s.nextValue += head.valueCount()
	return head
}

func (s *pageSpan) valueCount() int {
	if s.Defined == 0 {
		return s.to - s.from
	}
	return bytes.Count(s.definitions[s.from:s.to], []byte{s.Defined})
}

// A parquetPart has the spans of each leaf that its request needs.
type parquetPart struct {
	file    *parquetFile
	request Request
	rows    int
	spans   map[int][]pageSpan
}

func (p *parquetPart) release() {
	for _, spans := range p.spans {
		for _, span := range spans {
			parquet.Release(span.owner)
		}
	}
	p.spans = nil
}

func (p *parquetPart) load(b *Batch) (err error) {
	defer p.file.explain(&err)
	b.reset(len(p.request.Columns))
	for i, column := range p.request.Columns {
		node := p.file.columns[column]
		values := slices.Grow(b.Columns[i], p.rows)
		if node.leaf != nil && node.leaf.Repeated == 0 {
			b.Columns[i] = appendFlat(values, p.spans[node.firstLeaf], b)
		} else {
			b.Columns[i] = p.appendNested(values, node, b)
		}
	}
	if p.request.Exact {
		b.Leaves = slices.Grow(b.Leaves[:0], len(p.spans))[:len(p.spans)]
		for leaf := range b.Leaves {
			b.Leaves[leaf].fill(p.spans[leaf])
		}
	}
	b.Rows = p.rows
	return nil
}

// appendFlat appends the values of a leaf that is in no list.
func appendFlat(values []Value, spans []pageSpan, b *Batch) []Value {
	for _, s := range spans {
		next := s.nextValue
		for entry := s.from; entry < s.to; entry++ {
			switch {
			case s.Defined > 0 && s.definitions[entry] != s.Defined:
				values = append(values, Value{})
				continue
			case s.appendText == nil:
				values = append(values, Value{Text: s.value(next), Kind: s.kind})
			default:
				start := len(b.text)
				b.text = s.appendText(b.text, s.value(next))
				values = append(values, b.valueFrom(start, s.kind))
			}
			next++
		}
	}
	return values
}

// A Leaf holds consecutive rows of a leaf of a Schema, as they are stored.
type Leaf struct {
	// The levels are empty if they can only be 0.
	Repetitions, Definitions []uint8
	// Values is in Parquet's plain encoding, but a boolean takes a byte.
	Values []byte
	// Categories has, in the same encoding, all values of a category in their order, whether they occur or not.
	// It is shared and must not be changed.
	Categories []byte
}

func (l *Leaf) fill(spans []pageSpan) {
	*l = Leaf{Repetitions: l.Repetitions[:0], Definitions: l.Definitions[:0], Values: l.Values[:0]}
	for _, s := range spans {
		if s.Repeated > 0 {
			l.Repetitions = append(l.Repetitions, s.repetitions[s.from:s.to]...)
		}
		if s.Defined > 0 {
			l.Definitions = append(l.Definitions, s.definitions[s.from:s.to]...)
		}
		for i := range s.valueCount() {
			l.Values = s.appendPlain(l.Values, s.value(s.nextValue+i))
		}
		l.Categories = s.categories
	}
}
