package score

import (
	"regexp"
	"strings"
	"sync"
)

// A parser returns the answer that a short text means. See solver.Reply.
type parser func(text string) (answer string, ok bool)

// maxAnswerBytes bounds the text that is parsed. No answer is given in more.
const maxAnswerBytes = 400

// extract returns a reply's final answer as the judge would write it, or "" if it is unreadable.
//
// The answer is what the last mark holds, unless the words before that hedge it or those after it correct it.
// A reply without a mark must be the answer and nothing else. In doubt a reply is unreadable, since a
// model that is trained on these grades would learn whatever wrong reply is rewarded.
func extract(reply string, parse parser) string {
	reply = strings.TrimSpace(withoutControlTokens(withoutThinking(strings.ToLower(reply))))
	start, end := lastMark(reply)
	if start < 0 {
		return parse.short(reply)
	}
	mark, after := reply[start:end], reply[end:]
	var answer, rest string
	switch {
	case hedge().MatchString(claimBefore(reply, start)), mark == boxMark && formula().MatchString(reply[max(0, start-maxAnswerBytes):start]):
		return ""
	case mark == boxMark:
		answer, rest = inBraces(after, parse)
	case mark == tagMark:
		// The closing tag may be absent, since servers drop the text that they stop at.
		answer, rest, _ = strings.Cut(after, "</answer>")
		answer = parse.short(answer)
	case lead().MatchString(sentenceBefore(reply, start)):
		answer, rest = leadingAnswer(after, parse)
	}
	if answer == "" || corrects(rest, answer, parse) {
		return ""
	}
	return answer
}

// short returns the answer that all of a text means, or "".
func (parse parser) short(text string) string {
	if len(text) > maxAnswerBytes || strings.Contains(text, "no answer") { // which parsers take for "no"
		return ""
	}
	if answer, ok := parse(text); ok {
		return answer
	}
	return ""
}

// thinkingMarks holds what opens and closes thinking in the chat formats of common models.
var thinkingMarks = []struct{ opening, closing string }{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"<reasoning>", "</reasoning>"},
	{"[think]", "[/think]"}, {"<|channel|>analysis", "<|channel|>final"},
}

// withoutThinking drops all up to the last mark that closes thinking, whose opening a chat template
// may have held, and all from a mark that is never closed.
func withoutThinking(reply string) string {
	for _, mark := range thinkingMarks {
		if at := strings.LastIndex(reply, mark.closing); at >= 0 {
			reply = reply[at+len(mark.closing):]
		}
	}
	for _, mark := range thinkingMarks {
		reply, _, _ = strings.Cut(reply, mark.opening)
	}
	return reply
}

var controlToken = pattern(`<([|｜][\w▁]+[|｜]|/s|eos|pad|end_of_turn)>`)

// withoutControlTokens drops tokens such as <|im_end|>, which a tokenizer leaves in unless it is told not to.
func withoutControlTokens(reply string) string {
	return controlToken().ReplaceAllLiteralString(reply, "\n")
}

const boxMark, tagMark = `\boxed{`, "<answer>"

// answerMark matches the two marks that start with the word: "answer:" and "answer is".
var answerMark = pattern(`answer( to th\w+ \w+)?([*_"}]*( is)?[*_ ]*[:：]|[*_]* is\b)`)

// phraseLead matches the end of a text that makes "answer is" the mark "the answer is".
var phraseLead = pattern(`\b(the|my|final)[ *_]+((final|correct)[ *_]+)?$`)

// lastMark returns where the last mark of an answer lies, or a start of -1.
func lastMark(reply string) (start, end int) {
	start = -1
	for _, mark := range []string{boxMark, tagMark} {
		if at := strings.LastIndex(reply, mark); at > start {
			start, end = at, at+len(mark)
		}
	}
	for _, at := range answerMark().FindAllStringIndex(reply, -1) {
		isLabel := !strings.HasSuffix(reply[:at[1]], "is")
		if at[0] > start && (isLabel || phraseLead().MatchString(sentenceBefore(reply, at[0]))) {
			start, end = at[0], at[1]
		}
	}
	return start, end
}

// sentenceBefore returns the part of a sentence, on one line, that ends at an index. Of a long one it returns the end.
func sentenceBefore(reply string, end int) string {
	text := reply[max(0, end-maxAnswerBytes):end]
	return text[strings.LastIndexAny(text, ".!?\n")+1:]
}

var conclusion = pattern(`(?s).*\b(so|thus|therefore|hence)\b`)

// claimBefore returns the words that may qualify what starts at an index: those of its sentence, or of a line
// that introduces it with a colon. A word such as "so" ends the premises, which may well deny things.
func claimBefore(reply string, end int) string {
	claim := sentenceBefore(reply, end)
	if above := strings.TrimRight(reply[:end-len(claim)], "*_ \r\n"); strings.HasSuffix(above, ":") {
		claim = sentenceBefore(above, len(above)) + claim
	}
	return conclusion().ReplaceAllLiteralString(claim, "")
}

// pattern compiles an expression when it is first used, which spares every other command 3 ms at its start.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// anyOf matches any of the patterns.
func anyOf(patterns ...string) string { return "(?:" + strings.Join(patterns, "|") + ")" }

var (
	// lead matches what may stand before "answer" in its clause. Any other word may make it
	// another's answer or another answer, as "some say" and "wrong" do.
	lead = pattern(anyOf(
		`^|[,;{>\d—]|:\PL*the\b|\b(so|thus|therefore|hence|then|and|but|why)\b`,
		`\b(means|shows|follows|implies|turns out|(i|we)( can)? (think|believe|conclude|find|see|get))( that)?\b`,
	) + `(\PL|\b(the|my|final|correct|short|clearly|finally|here is|here.s|(on|for|in) this \w+( \w+)?)\b)*$`)
	// hedge matches a claim that supposes or denies the answer after it, or offers another.
	hedge = pattern(anyOf(
		`\b(if|unless|suppose|assuming|wrong|incorrect|rejected|error|loser)\b|[❌✗]|~~`,
		`(\b(not|cannot|never|false|doubt|or|either|maybe|perhaps|might|than|least|bound)|n['’]t)\b([^\pL,:;]+\pL+){0,3}[^\pL,:;]*$`,
	))
	// formula matches the end of a text that makes the box after it a part of something else: a number, a sum or a list of boxes.
	formula = pattern(`([/+−^\d-]|\\(times|cdot) *|\\boxed\{[^}]*\}+\$?(,| and)?[ $]*)[*$(\\]*$`)
)

// inBraces reads a text up to the brace that closes it. A reply that ends before that was cut off, perhaps within a number.
func inBraces(text string, parse parser) (answer, rest string) {
	depth := 1
	for at, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return parse.short(text[:at]), text[at+1:]
		}
	}
	return "", ""
}

// answerEnd matches where an answer's own words may end: with a line or a sentence, or where a reason starts.
var answerEnd = pattern(`\n|</|[.;!]\**\s|\s\((\pL{2}|∞)|\s[-–]\s\pL|—|,?\s(because|since|as|which|by|(for|in|on) this)\s|,\s(the\s|and\s|")`)

// leadingAnswer reads the shortest start of a text that is an answer.
func leadingAnswer(text string, parse parser) (answer, rest string) {
	for _, at := range answerEnd().FindAllStringIndex(text[:min(len(text), maxAnswerBytes)], -1) {
		if answer := parse.short(text[:at[0]]); answer != "" {
			return answer, text[at[0]:]
		}
	}
	return parse.short(text), ""
}

// losing matches what is said of a side that does not win.
const losing = `(loses|lost|resigned|cannot (win|move)|can.t (win|move))\b`

var (
	// retraction matches a text that takes back or changes the answer before it, whether or not it gives another.
	retraction = pattern(anyOf(
		`^([\s*$\\(),.;—-]|\\text\{)*(or\b|is not\b|the loser\b|[/+?]|`+losing+`)`,
		`\b(correction|actually|wait|oops|sorry|mistake|miscounted|wrong|incorrect|rejected|retract|kidding|nope|never ?mind|i meant?)\b`,
		`\b(maybe|perhaps|possibly|unsure|(could|might|it should) be|approximately|roughly|(lower|upper) bound|at least\))`,
		`(\bnot|n['’]t) (right|correct|true|sure|really|(the|my) answer)\b|\b(it|that|this)( is false|['’]s false| can(not|['’]t) be[.!])`,
		`\b(true|real|actual) (answer|result|maximum|winner)\b|\b(scratch|ignore|disregard|take) (that|this|it back)\b`,
		`\bno[,.!]|~~|</del>|[❌✗]`,
	))
	// aside matches words that neither doubt an answer nor give one, whatever they hold: an offer of help,
	// a board's fault, and the numbers of a size or a percentage.
	aside = pattern(`\blet me know\b[^.;\n]*|\bwrong (number|count|turn)\b|\d+ ?[x×] ?\d+|\d+%`)
	// reason matches words that may name an answer without giving it: a clause of reason, all of an explanation, and "no" before a noun.
	reason = pattern(`\b(because|since)\b[^.,;\n]*|\b(explanation|reason|reasoning|proof)[*_"]*[:\n](?s:.*)|\bno \pL+`)
	// loses matches the start of the words after an answer that deny it.
	loses = pattern(`^` + losing)
	// sentence goes on into a line that starts with a number, as omok's answer has two.
	sentence = pattern(`([^.;!?\n]|\n\d)+`)
	word     = pattern(`[-−]?\d+(,\d{3})*|\pL+|∞`)
)

// corrects reports whether the text after an answer takes it back, denies it, or names another outside a reason.
func corrects(text, answer string, parse parser) bool {
	if text = aside().ReplaceAllLiteralString(text, " "); retraction().MatchString(text) {
		return true
	}
	for _, s := range sentence().FindAllString(reason().ReplaceAllLiteralString(text, "."), -1) {
		afterNot := false
		for words := word().FindAllString(s, -1); len(words) > 0; {
			named, length := longestAnswer(words, parse)
			rest := words[length:]
			denied := afterNot || loses().MatchString(strings.Join(rest[:min(len(rest), 3)], " "))
			isProse := (words[0] == "one" || words[0] == "two") && length == 1 && len(rest) > 0 // as in "one more example"
			if named != "" && !isProse && (named == answer) == denied {
				return true
			}
			afterNot, words = words[0] == "not" && named == "", rest
		}
	}
	return false
}

// longestAnswer returns the answer that the most words at the start give, and their number; or "" and 1.
func longestAnswer(words []string, parse parser) (answer string, length int) {
	const mostWords = 7 // as in "black wins at row 3 column 4"
	for length = min(len(words), mostWords); length > 0; length-- {
		if answer = parse.short(strings.Join(words[:length], " ")); answer != "" {
			return answer, length
		}
	}
	return "", 1
}
