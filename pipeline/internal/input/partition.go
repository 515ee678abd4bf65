package input

import (
	"net/url"
	"slices"
	"strings"
)

// nullPartition is the value by which Hive and its kin write a null.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// A Partition is a folder named key=value, by which Spark, Hive and Dask store a column of all files below it.
type Partition struct {
	Key, Value string
	Null       bool
}

// Partitions returns those in the name of a file, the outermost first. Of two with one key, the inner counts.
func Partitions(name string) []Partition {
	if !strings.Contains(name, "=") {
		return nil
	}
	var partitions []Partition
	folders := strings.Split(name, "/")
	for _, folder := range folders[:len(folders)-1] {
		key, value, found := strings.Cut(folder, "=")
		if !found || key == "" {
			continue
		}
		p := Partition{Key: unescape(key), Value: unescape(value), Null: value == nullPartition}
		partitions = slices.DeleteFunc(partitions, func(outer Partition) bool { return outer.Key == p.Key })
		partitions = append(partitions, p)
	}
	return partitions
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return validName(plain)
	}
	return text
}
