package table

import (
	"bytes"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/solver"
)

func TestListsAreReadBack(t *testing.T) {
	layout := &Layout{Format: Parquet, Columns: []solver.Column{{Name: "cells", Type: solver.String}, {Name: "points", Type: solver.String}}}
	layout.Lists = map[string]Element{"cells": Int8, "points": Int32}
	var file bytes.Buffer
	w := layout.NewWriter(&file, nil)
	for _, page := range [][]string{{"\x01\xff\x00", "", "\x80"}, {"123456789"}} {
		rows := solver.NewBatch(layout.Columns)
		for _, list := range page {
			rows.Columns[0].AddString([]byte(list))
			rows.Columns[1].AddString(bytes.Repeat([]byte{1, 2, 0, 0}, len(list)%9))
		}
		block, err := layout.Encode(Chunk{Columns: Vectors(rows.Columns)})
		if err != nil {
			t.Fatal(err)
		}
		if err := w.Write(block); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	type row struct {
		Cells  []int8  `parquet:"cells,list"`
		Points []int32 `parquet:"points,list"`
	}
	got, err := parquet.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len()))
	want := []row{{[]int8{1, -1, 0}, []int32{513, 513, 513}}, {}, {[]int8{-128}, []int32{513}}, {[]int8{49, 50, 51, 52, 53, 54, 55, 56, 57}, nil}}
	if err != nil || !slices.EqualFunc(got, want, func(a, b row) bool { return slices.Equal(a.Cells, b.Cells) && slices.Equal(a.Points, b.Points) }) {
		t.Errorf("read %v, %v; expected %v", got, err, want)
	}
}
