package formats_test

import (
	"testing"
)

const (
	sgfGame   = "(;GM[4]SZ[15];B[hh];W[ig])"
	badSGF    = "damaged bad_sgf"
	otherGame = "damaged other_game"
)

var sgfCases = map[string][]string{
	sgfGame:                                                                {"size=15 rule=freestyle " + nameless},
	"(;B[hh];W[ig])":                                                       {"size=15 rule=freestyle " + nameless},
	"(;gm[4]sz[15];b[HH];w[IG])":                                           {nameless},
	"(GaMe[4]SiZe[15];Black[hh];White[ig])":                                {nameless},
	" (\n ;GM [4]\n ;B [hh]\n ;W[ig]\n;)":                                  {nameless},
	"(;B[hh]SZ[15:15]5A[];W[i9])":                                          {nameless},
	"(;GM[4];B[hh](;W[ig](;C[x])(;B[aa]))\n(;W[bb];B[cc]))":                {nameless},
	`(;GM[4]C[(;GM[4\];B[aa\]) \\];B[hh];W[ig])`:                           {nameless},
	"(;GM[4]C[Ann [5k]: hello];B[hh];W[ig])":                               {nameless},
	"(;GM[4]SZ[20];B[tt];W[];B[pass])":                                     {"moves=3 move_list=t1 pass pass"},
	"(;GM[4]AB[aa:da]AW[cc][dd];B[ea])":                                    {"moves=1 move_list=e15 " + blackFive},
	"(;GM[4]AB[aa:da];AE[ba];B[ea];W[ba])":                                 {"moves=2 move_list=e15 b15 " + unfinished},
	"(;GM[4]RU[4]RE[W+T];B[hh])":                                           {"rule=renju black_player= white_player= moves=1 move_list=h8 " + unfinished + " five_row= five_col= direction= recorded_winner=white agrees="},
	"(;GM[4]RE[B+];B[hh];W[hh])":                                           {"recorded_winner=black agrees=true"},
	"(;GM[4]RE[0];B[hh];W[hh])":                                            {"recorded_winner=draw agrees=false"},
	"(;GM[4]RE[Void];B[hh];W[hh])":                                         {"recorded_winner= agrees="},
	"(;RU[9])(;RU[1])(;RU[Standard Renju])(;RU[Soosyrv-8])(;RU[Japanese])": {"rule=caro", "rule=standard", "rule=renju", "rule=renju", "rule=freestyle"},

	"(;PB[ a\\]b\\\nc\nd ]PW[ ])":                               {"black_player=a]bc d white_player= moves=0"},
	"(;CA[gb2312]PB[五子]PW[\xce\xe5\xd7\xd3])":                   {"black_player=五子 white_player=五子"},
	"(;PB[\x95\x5c]PW[\x83\x5d\x83\x5d]CA[Shift_JIS];B[hh])":    {"black_player=表 white_player=ゾゾ moves=1"},
	"(;CA[Big5]PB[\xb3\x5c\xa5\x5c]C[\xa4\x5d\xa4\x5d!];B[hh])": {"black_player=許功 white_player= moves=1"},
	"(;CA[windows-1251]PB[\xc8\xe2\xe0\xed])":                   {"black_player=Иван"},

	sgfGame + sgfGame + "\n\uFEFF" + sgfGame + "\x1a": {nameless, nameless, nameless},
	"Games:\n" + sgfGame + "\nand this " + sgfGame:    {"title", nameless, "title", nameless},
	sgfGame + ")\n" + sgfGame:                         {nameless, strayLine, nameless},
	sgfGame + "\n(;GM[4];B[h":                         {nameless, cutOff},
	sgfGame + "\n(;GM[4];B":                           {nameless, badSGF},
	sgfGame + "\n(;":                                  {nameless, cutOff},
	"(;GM[4];B[hh]\n" + sgfGame:                       {cutOff, nameless},
	"(;GM[4];B[h" + sgfGame:                           {badSGF, nameless},
	"(;GM[4]C[cut\n" + sgfGame:                        {badSGF, nameless},
	"(;B[aa];W[bb]\n(;B[hh];W[ig])\n(;B[hh];W[ig])\n": {cutOff, nameless, nameless},
	"(;GM[4];B[hh]);W[aa])\n" + sgfGame:               {badSGF, nameless},
	"(;GM[4];Bhh];W[aa])\n" + sgfGame:                 {badSGF, nameless},
	sgfGame + "\n" + sgfGame[1:] + "\n" + sgfGame:     {nameless, badSGF, nameless},
	"(;GM[4];B[h?];W[aa])\n" + sgfGame:                {badCell, nameless},
	"(;GM[4];B[hh;W[aa])\n" + sgfGame:                 {badSGF, nameless},
	"(;FF[4]GM[4SZ[19];B[hh];W[rr];B[aa])\n":          {badSGF},
	"(;GM[4]PB[AnnPW[Bo];B[hh])\n" + sgfGame:          {badSGF, nameless},
	"(;GM[4]C[a note;B[hh];W[ig])\n" + sgfGame:        {badSGF, nameless},
	"(;GM[4]C[xB[hh];B[hh];W[ig])\n":                  {nameless},
	"(;GM[4]C[see [1];B[hh];W[ig])\n":                 {nameless},
	"(;GM[4];B[hh][ig])\n" + sgfGame:                  {badSGF, nameless},
	"(;GM[4];B[hh](;W[ig]);W[aa]))\n" + sgfGame:       {badSGF, nameless},
	"(;FF4]GM[4];B[hh])\n":                            {badCell},
	"(;GM[4]AB[zz])\n" + sgfGame:                      {badCell, nameless},
	"(;SZ[big])(;SZ[4])(;SZ[27])(;SZ[15:19])":         {"damaged bad_size", "damaged too_small", "damaged too_large", "damaged bad_size"},

	"(;GM[1]SZ[15]KM[6.5];B[hh];W[ig])":                                   {nameless},
	"(;GM[1]SZ[19]KM[6.5];B[aa];W[];B[ba];W[];B[ca];W[];B[da];W[];B[ea])": {blackFive},

	"(;SZ[15];B[tt];W[pa])": {"move_list=pass p15 winner=black ending=illegal_move"},
	"(;CA[UTF-8]PB[Jos\xe9])(;CA[nonsense]PB[Jos\xe9])(;CA[latin1]PB[Jos\xe9])":              {"black_player=Jos\uFFFD", "black_player=Jos%E9", "black_player=José"},
	sgfGame + "\n(;W[aa]))\n" + sgfGame:                                                      {nameless, "stray bad_sgf", nameless},
	sgfGame + "(;GM[1]SZ[19];B[pd])(;GM[1];B[dd])(;KM[6.5]FF[4];B[dd])(;GM[11]SZ[11];B[a1])": {nameless, otherGame, otherGame, otherGame, otherGame},
	"(;GM[1]SZ[19]RU[Renju];B[pd])(;GM[5]SZ[19];B[pd])":                                      {"moves=1", "moves=1"},
	"(;CA[gb2312]RE[\xba\xda\xca\xa4])(;RE[\xb6\xc2\xb3\xd3]CA[Big5])":                       {"recorded_winner=black", "recorded_winner=black"},
	"(;RE[黑中盘胜])(;RE[黑方超时负])(;RE[백 승])(;RE[和棋])(;RE[Bo]PB[Ann]PW[Bo])": {
		"recorded_winner=black", "recorded_winner=white", "recorded_winner=white", "recorded_winner=draw", "recorded_winner=white",
	},
}

func TestSGF(t *testing.T) { expectAll(t, sgfCases) }
