// Package datasets generates corpora of boards, and builds data sets that can be published.
//
// # Ids
//
// A row's id is the xxh3-128 hash of the puzzle's name, a newline and the board's canonical form, such as
// "tictactoe\n3x3:.......OX". Users store ids, so these forms never change:
//
//   - omok, tictactoe and bishop: "ROWSxCOLS:" and the cells of that rotation or reflection which is first
//     in byte order.
//   - gomoku: the rule, a blank, and that form of the final position in omok's cells. So a game has the
//     same id whether its rule came from its record or from an option.
//   - coin: that form of the board or its transpose; of the one with fewer rows if they differ.
//   - stones: the board's text.
//
// Boards with one id can differ in the first line of their answers, as a game does that goes on with an illegal move.
// The first keeps the id. Any other gets the hash of that id's hex digits, a newline and that line.
//
// A position's id has its table's name in place of the puzzle's, and X for the side to move, O for the
// other and "." for empty.
//
// # Splits
//
// A hash of the seed and a key chooses the split (groups.go). The key is the value of the column to split by,
// unless that is null or empty; else the board's family, which for a game is its position after four moves;
// else the id. Games of positions have no family. A split that would stay empty, though ten rows or more are
// its share, gets the rows of one key from the split with the most keys.
//
// # Baselines and balance
//
// The card says how well a table can be answered without solving (baseline.go): by the most common answer,
// and by the best rule on one count or on the difference of two. Such a rule is fitted on the largest split
// and scored on the others. Only an answer's first line is guessed, which for omok is the winner.
//
// Balancing (balance.go, rewrite.go) comes after duplicates are dropped, and needs room for all rows. It keeps a rare
// answer whole: one with under a tenth of the rows of the second most common. Rows keep their ids and
// splits, but other ones may be kept when the corpus grows.
//
// # Generated sets
//
// Boards are made in groups that agree in their size and in every count and differ in their answers, so a
// rule on counts gets at most one of each group right. Each puzzle's levels.go says what else makes a level
// hard. Of every eight groups of a level, five belong to train, two to test and one to any other splits
// (deal.go). Groups that are not needed are still made, so a row of test alone costs four times as much
// as one of a set in these shares. If a level runs out of boards, the others make up for it.
//
// # Rebuilding
//
// A new data set is staged whole and then swapped in (swap.go). A reader that is loading during the swap
// can still have opened parts of each. The card holds a digest of each table, since Hugging Face would
// otherwise serve the rows in its cache.
package datasets
