package tabular

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
)

// pagesOf returns the pages of a leaf in a row group, unless parquet-go may give wrong values for them.
func (f *parquetFile) pagesOf(group, leaf int) (_ parquet.Pages, err error) {
	file, writer := f.File, f.Metadata().CreatedBy
	meta := &f.Metadata().RowGroups[group].Columns[leaf].MetaData
	if strings.HasPrefix(writer, "DuckDB") && mayHaveWideDeltas(meta) {
		return nil, errorf(Unsupported, "the column %q, which DuckDB may have encoded in deltas of 33 bits; "+
			"expected at most 32, so write the file without PARQUET_VERSION V2", f.schema.Leaves[leaf].name)
	}
	if strings.HasPrefix(writer, "fastparquet") && isPadded(meta) {
		if file, err = f.unpadded(); err != nil {
			return nil, err
		}
	}
	return file.RowGroups()[group].ColumnChunks()[leaf].Pages(), nil
}

// mayHaveWideDeltas reports whether a leaf may have the deltas of 33 bits that DuckDB writes of 32-bit integers which lie
// far apart. parquet-go decodes them to wrong numbers and does not show a page's encoding, so the statistics have to tell.
func mayHaveWideDeltas(meta *format.ColumnMetaData) bool {
	if meta.Type != format.Int32 || !slices.Contains(meta.Encoding, format.DeltaBinaryPacked) {
		return false
	}
	low, high := meta.Statistics.MinValue, meta.Statistics.MaxValue
	if len(low) != 4 || len(high) != 4 {
		return meta.Statistics.NullCount < meta.NumValues
	}
	spread := signedOf(high) - signedOf(low)
	return spread < 0 || spread > math.MaxInt32
}

// isPadded reports whether all pages of a leaf of fastparquet's end in eight zeros that parquet-go would take for
// further values. It prints a warning for such strings, and fails on other values of more than eight bytes.
func isPadded(meta *format.ColumnMetaData) bool {
	isOther := func(pages format.PageEncodingStats) bool { return pages.PageType != format.DataPage }
	return slices.Contains([]format.Type{format.ByteArray, format.FixedLenByteArray, format.Int96}, meta.Type) &&
		len(meta.EncodingStats) > 0 && !slices.ContainsFunc(meta.EncodingStats, isOther)
}

// An unpaddingCodec takes the zeros off a page. It is the only place where parquet-go shows a page before it decodes it.
type unpaddingCodec struct{ compress.Codec }

func unpaddingCodecs() (codecs []compress.Codec) {
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw} {
		codecs = append(codecs, unpaddingCodec{codec})
	}
	return codecs
}

func (c unpaddingCodec) Decode(dst, src []byte) ([]byte, error) {
	page, err := c.Codec.Decode(dst, src)
	return bytes.TrimSuffix(page, make([]byte, 8)), err
}
