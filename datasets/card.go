package datasets

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/internal/texttable"
	"github.com/boardmill/boardmill/internal/version"
	"github.com/boardmill/boardmill/solver"
)

// card returns the README.md: YAML that tells Hugging Face where the splits are, and then text for people.
// The notes are the puzzles' own counts.
func (b *builder) card(notes map[string]int64) []byte {
	var w bytes.Buffer
	b.writeYAML(&w)
	var names []string
	for _, t := range b.tables() {
		names = append(names, t.name)
	}
	fmt.Fprintf(&w, "\n# Solved boards: %s\n\n", strings.Join(names, ", "))
	row := "a board with a question and its one right answer"
	if len(b.configs) == 0 {
		row = "a position in a game with the move that was played from it"
	}
	fmt.Fprintf(&w, "Each row is %s, computed by boardmill %s.\n\n", row, version.String())
	fmt.Fprintf(&w, "```python\nimport datasets\ndata = datasets.load_dataset(\"path/to/this/folder\", %q)\n```\n\n", names[0])
	b.describeMethod(&w)
	describeNotes(&w, notes)
	if len(b.configs) > 0 {
		w.WriteString(commonColumnsText)
	}
	for _, c := range b.configs {
		c.describe(&w, &b.Job)
	}
	for _, t := range b.positions {
		t.describe(&w)
	}
	return w.Bytes()
}

const commonColumnsText = `
## Columns of every puzzle's table

| column | type | meaning |
| --- | --- | --- |
| source | string | the file that the board came from |
| record | int64 | its number there, from 1 |
| line | int64 | the line at which it starts |
| id | string | a hash of the puzzle and the board's canonical form, as 32 hex digits |
| split | string | the split that holds the row |
| board | string | the board as the judge's text |
| question | string | the rules in brief, any tie-break, and the board |
| answer | string | the judge's output |
| witness | string or null | evidence for the answer, as JSON; rows and columns count from 1 |
`

func (b *builder) writeYAML(w *bytes.Buffer) {
	w.WriteString("---\ntask_categories:\n- question-answering\nlanguage:\n- en\ntags:\n- boardmill\n- puzzles\nconfigs:\n")
	for _, c := range b.tables() {
		fmt.Fprintf(w, "- config_name: %q\n", c.name)
		// Hugging Face caches by this YAML, and would serve a rebuilt data set's old rows without the digest.
		fmt.Fprintf(w, "  description: \"%s, content %s\"\n", human.Count(c.total(), "row"), boardid.Append(nil, c.digest.Sum128()))
		w.WriteString("  data_files:\n")
		for i, split := range b.Splits {
			if c.rows[i] > 0 {
				fmt.Fprintf(w, "  - split: %q\n", split.Name)
				fmt.Fprintf(w, "    path: \"%s*%s\"\n", c.prefix(split), schema.PartExtension)
			}
		}
	}
	w.WriteString("---\n")
}

func (b *builder) describeMethod(w *bytes.Buffer) {
	w.WriteString("## How it was made\n\n")
	if b.Command != "" {
		fmt.Fprintf(w, "    %s\n\n", terminal.Printable(b.Command))
	}
	if len(b.Generate) > 0 {
		fmt.Fprintf(w, "Boards are made from the seed %d, in groups that agree in their size and in every count but differ in their answers. "+
			"No two are equal under the puzzle's symmetries. A group is in one split, and stays there when more rows are made. "+
			"The column `prompt` asks for a last line `Answer: …`, which `boardmill score` grades.\n", b.Seed)
		return
	}
	var shares []string
	for _, split := range b.Splits {
		shares = append(shares, fmt.Sprintf("%s %.4g%%", texttable.Code(split.Name), 100*split.Weight/totalWeight(b.Splits)))
	}
	if len(b.configs) > 0 {
		fmt.Fprintf(w, "Boards with one answer that are equal under the puzzle's symmetries count as one, and the first is kept. "+
			"A hash with the seed %d gives each its split (%s), so no board is in two splits, "+
			"and a board keeps its split when more are added.\n",
			b.Seed, strings.Join(shares, ", "))
	}
	if len(b.positions) > 0 {
		fmt.Fprintf(w, "A hash with the seed %d gives each whole game a split (%s), and a repeated game counts once. "+
			"A position that an earlier split has, up to symmetry, is left out.\n", b.Seed, strings.Join(shares, ", "))
	}
	if b.grouped {
		fmt.Fprintf(w, "Rows with the same %s are in the same split.\n", texttable.Code(b.SplitBy))
	}
	if b.byPlayers {
		w.WriteString("Each player has a split, and a game is in the later one of its players'.\n")
	}
	if b.Balance {
		w.WriteString("Within each split, the common answers were then cut down to the same number of rows.\n")
	}
	if b.rejected > 0 {
		fmt.Fprintf(w, "The input had %s, listed in `%s/`.\n", human.Count(b.rejected, "reject"), schema.RejectsTable)
	}
}

// describeNotes lists what was counted while reading, such as the games whose rule was assumed.
func describeNotes(w *bytes.Buffer, notes map[string]int64) {
	if len(notes) > 0 {
		w.WriteString("\nCounted in the input, duplicates included:\n\n")
	}
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		fmt.Fprintf(w, "- %s: %s\n", note, human.Number(notes[note]))
	}
}

func (t *splitTable) describeMoved(w *bytes.Buffer) {
	for _, split := range t.moved {
		fmt.Fprintf(w, "No row fell into %s, so one group of rows was moved there. It may move back when more are added.\n", texttable.Code(split))
	}
}

func describeColumns(w *bytes.Buffer, columns []solver.Column) {
	if len(columns) > 0 {
		w.WriteString("\nFurther columns:\n\n")
	}
	for _, column := range columns {
		fmt.Fprintf(w, "- %s: %s\n", texttable.Code(column.Name), describeType(column))
	}
}

func (c *config) describe(w *bytes.Buffer, job *Job) {
	p := c.puzzle
	fmt.Fprintf(w, "\n## %s\n\n%s from %s; %s dropped.\n", p.Name,
		human.Count(c.total(), "row"), human.Count(c.total()+c.duplicates+c.surplus, "board"), human.Count(c.duplicates, "duplicate"))
	if c.surplus > 0 {
		fmt.Fprintf(w, "Balancing dropped %s.\n", human.Count(c.surplus, "row"))
	}
	if len(job.Generate) > 0 {
		w.WriteString("\n")
		for _, level := range job.levelsOf(p) {
			fmt.Fprintf(w, "- Level %d: %s\n", level, p.Levels.Summaries[level-1])
		}
	} else if p.Family != nil {
		w.WriteString("Related boards, such as games with one opening, share a split, so the splits may be far from their shares.\n")
	}
	c.describeMoved(w)
	fmt.Fprintf(w, "\n> %s\n", c.question)
	if p.Witness != nil {
		fmt.Fprintf(w, "\nThe witness: %s\n", p.Witness.Summary)
	}
	c.describeBalance(w, job.Splits)
	c.describeBaselines(w)
	describeColumns(w, c.columns[commonColumns:])
	w.WriteString("\nSources:\n\n")
	for _, source := range c.sources {
		fmt.Fprintf(w, "- %s: %s\n", texttable.Code(source.name), human.Count(source.rows, "row"))
	}
	if c.otherRows > 0 {
		fmt.Fprintf(w, "- others, named in the column `source`: %s\n", human.Count(c.otherRows, "row"))
	}
}

func (c *config) describeBalance(w *bytes.Buffer, splits []Split) {
	columns := []texttable.Column{texttable.Left(c.puzzle.Columns[c.outcome].Name)}
	for _, split := range splits {
		columns = append(columns, texttable.Right(texttable.Code(split.Name)))
	}
	balance := texttable.New(append(columns, texttable.Right("all"), texttable.Right("share"))...)
	line := func(label string, counts []int64) {
		cells := []string{label}
		for _, count := range counts {
			cells = append(cells, human.Number(count))
		}
		balance.Add(append(cells, human.Number(sum(counts)), human.Share(sum(counts), c.total()))...)
	}
	classes := slices.Sorted(maps.Keys(c.classes))
	if kind := c.puzzle.Columns[c.outcome].Type; kind == solver.Int32 || kind == solver.Int64 {
		// A shorter number is a smaller one.
		slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	}
	for _, class := range classes {
		line(texttable.Code(cmp.Or(class, "null")), c.classes[class])
	}
	if sum(c.otherClasses) > 0 {
		line("others", c.otherClasses)
	}
	line("**rows**", c.rows)
	w.WriteString("\n")
	balance.WriteMarkdown(w)
}

func (c *config) describeBaselines(w *bytes.Buffer) {
	common := c.baselines.mostCommon(c.rows)
	w.WriteString("\nBaselines, which guess an answer's first line without solving:\n\n")
	fmt.Fprintf(w, "- The most common answer, %s, scores %s.\n", texttable.Code(common.name), human.Share(common.right, common.rows))
	if rule, ok := c.baselines.bestRule(c.rows); ok {
		fmt.Fprintf(w, "- The best rule on one count, %s, scores %s. It is fitted on the largest split, and scored on the others if there are any.\n",
			texttable.Code(rule.name), human.Share(rule.right, rule.rows))
	}
	if c.skew() != "" {
		w.WriteString("\n**Warning:** this set is skewed, so a model can score well on it without solving.\n")
	}
}

// skew says how the answers can be guessed too well, or returns "" if they cannot.
func (c *config) skew() string {
	if common := c.baselines.mostCommon(c.rows); common.isSkewed() {
		return fmt.Sprintf("always answering %s scores %s", common.name, human.Share(common.right, common.rows))
	}
	if rule, ok := c.baselines.bestRule(c.rows); ok && rule.isSkewed() {
		return fmt.Sprintf("a rule on %s scores %s", rule.name, human.Share(rule.right, rule.rows))
	}
	return ""
}

func describeType(column solver.Column) string {
	text := column.Type.String()
	if column.Type == solver.Enum {
		text += " (" + strings.Join(column.Values, ", ") + ")"
	}
	if column.Nullable {
		text += " or null"
	}
	return text
}
