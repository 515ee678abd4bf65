package formats_test

import (
	"fmt"
	"strings"
	"testing"
)

// playOK returns a record in which ann has the first seat. Its moves end with the score.
func playOK(moves string) string {
	score := moves[strings.LastIndexAny(moves, " \n")+1:]
	return fmt.Sprintf("[Event \"?\"]\n[Black \"ann\"]\n[White \"bo\"]\n[Result %q]\n[GameType \"61,15\"]\n\n%s\n\n", score, moves)
}

// swap2Row returns the row of the game that black wins with h8 to l8.
func swap2Row(black, white string) []string {
	return []string{"rule=standard black_player=" + black + " white_player=" + white + " moves=9 move_list=h8 a1 i8 a3 j8 a5 k8 a7 l8 " +
		"winner=black ending=five five_row=8 five_col=8 direction=horizontal recorded_winner=black agrees=true"}
}

const (
	badPGN   = "damaged bad_pgn"
	annAndBo = "black_player=ann white_player=bo moves=2 " + opening
)

var shortPlayOK = playOK("1. h8 i9 0-1")

var pgnCases = map[string][]string{
	playOK("1. h8 a1 2. i8 black 3. a3 j8 4. a5 k8 5. a7\nl8 0-1"):                  swap2Row("bo", "ann"),
	playOK("1. h8 a1 2. i8\nwhite\n3. -- a3 4. j8 a5 5. k8 a7 6. l8 1-0"):           swap2Row("ann", "bo"),
	playOK("1. h8 a1 2. i8 a3 3. j8 -- 4.\nwhite\n--\n5. a5 k8 6. a7 l8\n0-1"):      swap2Row("bo", "ann"),
	playOK("1. h8 a1 2. i8 a3 3. j8\n-- 4. black\na5 5. k8 a7 6. l8 1-0"):           swap2Row("ann", "bo"),
	playOK("1. h8 a1 2. i8 a3 3. j8 a5 4. k8 a7 5. l8 1-0"):                         swap2Row("ann", "bo"),
	playOK("1. h8 a1 2. i8 black 3. a3 -- 4. a5\n-- 1/2-1/2"):                       {"black_player=bo white_player=ann moves=7 move_list=h8 a1 i8 a3 pass a5 pass"},
	playOK("1. h8 a1 2. i8 white 0-1"):                                              {"black_player=ann white_player=bo moves=3"},
	playOK("0-1") + playOK("1. h8 *"):                                               {"moves=0", "recorded_winner= agrees="},
	strings.Replace(playOK("1. s19 a1 1-0"), "61,15", "61,19", 1):                   {"size=19 rule=standard black_player=ann white_player=bo moves=2 move_list=s19 a1"},
	strings.Replace(shortPlayOK, `[GameType "61,15"]`, `[Site "www.kurnik.pl"]`, 1): {"size=15 rule=standard " + annAndBo},
	strings.ReplaceAll(shortPlayOK, "\n", " "):                                      {annAndBo},

	playOK("1. h8 a1 2. i8 white 3. a3 j8\n4. a5 k8 1-0") + shortPlayOK: {badCell, annAndBo},
	playOK("1. h8 a1 2. i8 a3 3. white\nj8 4. a5 k8 1-0") + shortPlayOK: {badCell, annAndBo},
	playOK("1. h8 a1 2. i8 3. a3 j8 1-0") + shortPlayOK:                 {badCell, annAndBo},
	playOK("1. h8 a1 2. i88\nj8 1-0") + shortPlayOK:                     {badCell, annAndBo},
	playOK("1. h8 -- 2. h9 -- 3. h6 i8 1-0"):                            {badPGN},
	strings.Replace(shortPlayOK, "i9 0-1", "i9 1-0", 1):                 {badPGN},
	strings.Replace(shortPlayOK, "i9 0-1", "i9", 1) + shortPlayOK:       {cutOff, annAndBo},
	strings.Replace(shortPlayOK, "61,15", "61,?5", 1):                   {"damaged bad_size"},
	shortPlayOK + "1. h8 i9 2. g7\nj9 0-1\n" + shortPlayOK:              {annAndBo, badPGN, annAndBo},
	shortPlayOK + "[Event \"?\"]\n[Si":                                  {annAndBo, badPGN},

	strings.TrimSpace(shortPlayOK) + shortPlayOK + "h8 i9\n":                  {annAndBo, annAndBo, strayLine},
	"[Black \"ann\"]\n[White \"bo\"]\nh8 i9\n[Black \"ann\"]\nh8 i9\nh8 i9\n": {"rule=freestyle " + annAndBo, cutOff},
	"[Variant \"Renju\"]\n\n1. h8 {the centre} i9 *\n":                        {"rule=renju " + nameless},
}

func TestPGN(t *testing.T) { expectAll(t, pgnCases) }
