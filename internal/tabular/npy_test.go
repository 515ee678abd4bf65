package tabular

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func readTestFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// arrayRows describes what an array has at each index of its first axis, or its error.
func arrayRows(t *testing.T, content []byte) string {
	a, err := OpenArray(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err.Error()
	}
	table, err := a.Table("a", a.Shape[min(1, len(a.Shape)):])
	if err != nil {
		return err.Error()
	}
	return scanAll(t, table)
}

func TestArraysThatNumPyWrote(t *testing.T) {
	const stack = "[[-2,-1,0],[1,2,3]] [[4,5,6],[7,8,9]]"
	for name, want := range map[string]string{
		"int64.npy": stack, "int8.npy": stack, "fortran.npy": stack,
		"uint64.npy":  "18446744073709551615",
		"float16.npy": `"[0.5,-1,NaN,Infinity]"`,
		"bool.npy":    "true false",
		"str.npy":     `"é\"" "abc" ""`,
		"strs.npy":    `["a\"",""]`,
		"objects.npy": "an array of pickled objects, which are never loaded; expected an array of numbers, booleans or strings",
	} {
		if got := arrayRows(t, readTestFile(t, name)); got != want {
			t.Errorf("%s gives %s; want %s", name, got, want)
		}
	}
}

func TestDamagedArrays(t *testing.T) {
	content := readTestFile(t, "int8.npy")
	for want, damaged := range map[string][]byte{
		"expected the 12 that its header claims": content[:len(content)-1],
		"[7,8,9]] more data after the array":     append(content[:len(content):len(content)], content...),
		"header that cannot be decoded":          []byte("\x93NUMPY\x02\x00\xff\xff\xff\x7f"),
		"expected the 5999999994 that":           bytes.Replace(content, []byte("(2, 2, 3), }        "), []byte("(999999999, 2, 3), }"), 1),
	} {
		if got := arrayRows(t, damaged); !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	for i := range content {
		if got := arrayRows(t, content[:i]); !strings.Contains(got, "expected") {
			t.Errorf("the first %d bytes give %s; want an error", i, got)
		}
	}
}
