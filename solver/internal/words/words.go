// Package words reads an answer that is given in a few words. It passes over only the words that it
// knows to change nothing, so that "not 7", "7 or 8" and "White loses" are no answers.
package words

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// token matches a number, perhaps with commas between its thousands, a word, or any other character that is neither markup nor plain punctuation.
var token = regexp.MustCompile(`-?[1-9]\d{0,2}(,\d{3})+\b|-?\d*\.?\d+|\pL+|[^\s\pZ*_$"'“”‘’(){}\[\],.:;!\\=&#✅✔✓\x{FE0F}` + "`]")

// filler holds the words that may stand beside any answer, and LaTeX's.
var filler = strings.Fields("the a is it s so therefore thus final answer text textbf texttt mathbf mathrm boxed quad displaystyle")

// signs turns each of typesetting's dashes for a minus into the plain one, and LaTeX's comma too.
// It keeps "!=" from passing for punctuation.
var signs = strings.NewReplacer("−", "-", "–", "-", "\u2010", "-", "\u2011", "-", "!=", "≠", "{,}", ",")

// Split returns the words and numbers of a text in lower case, without filler and the words to skip.
func Split(text string, skip ...string) []string {
	return slices.DeleteFunc(token.FindAllString(signs.Replace(strings.ToLower(text)), -1), func(word string) bool {
		return slices.Contains(filler, word) || slices.Contains(skip, word)
	})
}

var numberNames = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve " +
	"thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")

// Integer returns a whole number as the judge writes it.
func Integer(word string) (number string, ok bool) {
	if n := slices.Index(numberNames, word); n >= 0 {
		return strconv.Itoa(n), true
	}
	whole, fraction, _ := strings.Cut(strings.ReplaceAll(word, ",", ""), ".")
	n, err := strconv.Atoi(whole)
	return strconv.Itoa(n), err == nil && strings.Trim(fraction, "0") == ""
}

// A Vocabulary is the ways to give the answers of one puzzle.
type Vocabulary struct {
	// Phrases maps words, as Split leaves them and with blanks between, to the answer that they mean.
	Phrases map[string]string
	// Integers tells that a whole number is an answer.
	Integers bool
	// Skip holds further words that change no answer.
	Skip []string
}

// Parse is a solver.Reply's.
func (v Vocabulary) Parse(text string) (answer string, ok bool) {
	phrase := strings.Join(Split(text, v.Skip...), " ")
	if answer, ok := v.Phrases[phrase]; ok || !v.Integers {
		return answer, ok
	}
	return Integer(phrase)
}
