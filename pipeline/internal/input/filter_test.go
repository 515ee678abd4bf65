package input

import (
	"archive/zip"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
)

// inEachContainer writes empty files into the folder "in", and into archives of that name, and has each searched.
func inEachContainer(t *testing.T, members []packtest.Member, filter Filter, check func(container, found string)) {
	for _, container := range []string{"folder", "zip", "tar"} {
		t.Chdir(t.TempDir())
		switch container {
		case "folder":
			for _, m := range members {
				foldertest.Write(t, "in/"+m.Name, m.Content)
			}
		case "zip":
			foldertest.Write(t, "in", packtest.Zip(t, zip.Store, members...))
		default:
			foldertest.Write(t, "in", packtest.Tar(t, members...))
		}
		files, err := (&Finder{Filter: filter}).Find(t.Context(), "in")
		var found []string
		if err != nil {
			found = append(found, "in!"+FaultOf(err).Code)
		}
		for _, f := range files {
			found = append(found, unpack(t, f)...)
		}
		check(container, strings.NewReplacer("in/", "", "=", "").Replace(strings.Join(found, " ")))
	}
}

func TestPatternsChooseAlikeInFoldersAndArchives(t *testing.T) {
	inner := packtest.Zip(t, zip.Store, packtest.Member{Name: "d.psq"}, packtest.Member{Name: "e.pgn"})
	members := []packtest.Member{
		{Name: ".git/f.psq"}, {Name: "_SUCCESS"}, {Name: "a.psq"}, {Name: "a.psq.crc"},
		{Name: "old/b.psq"}, {Name: "old/c.pgn"}, {Name: "z.ZIP", Content: inner},
	}
	for _, c := range []struct{ include, exclude, want string }{
		{"", "", "a.psq old/b.psq old/c.pgn z.ZIP/d.psq z.ZIP/e.pgn"},
		{"*.psq", "", "a.psq old/b.psq z.ZIP/d.psq"},
		{"**/*.psq", "old", "a.psq z.ZIP/d.psq"},
		{"./*.psq", "", "a.psq"},
		{"a.* c.*", "", "a.psq old/c.pgn"},
		{"*.ZIP", "*.pgn", "z.ZIP/d.psq"},
		{"old/", "", "old/b.psq old/c.pgn"},
		{"in/old/*.psq", "", "old/b.psq"},
		{"", "old/** z.ZIP/d.*", "a.psq z.ZIP/e.pgn"},
		{"*.psq", "*.ZIP in", "a.psq old/b.psq"}, // what the user names is read
	} {
		filter := Filter{Include: strings.Fields(c.include), Exclude: strings.Fields(c.exclude)}
		inEachContainer(t, members, filter, func(container, found string) {
			if found != c.want {
				t.Errorf("%+v in a %s: got %q, want %q", filter, container, found, c.want)
			}
		})
	}
}

func TestATableWithOldVersionsIsRefusedUnlessExcluded(t *testing.T) {
	for _, log := range []string{"_delta_log/0.json", "metadata/00001-a.metadata.json", ".hoodie/hoodie.properties"} {
		for _, c := range []struct{ table, exclude, want string }{
			{"", "", "in!unsupported_file"}, {"t/", "", "in!unsupported_file"}, {"t/", "t", "z"}, {".trash/", "", "z"},
		} {
			members := []packtest.Member{{Name: c.table + log}, {Name: c.table + "part"}, {Name: "z"}}
			inEachContainer(t, members, Filter{Exclude: strings.Fields(c.exclude)}, func(container, found string) {
				if found != c.want {
					t.Errorf("%s%s in a %s, without %q: got %q, want %q", c.table, log, container, c.exclude, found, c.want)
				}
			})
		}
	}
}

func TestPathIsAbsoluteAndGoesIntoArchives(t *testing.T) {
	dir := t.TempDir()
	foldertest.Write(t, dir+"/league/games.zip", packtest.Zip(t, zip.Store, packtest.Member{Name: "a/1.psq"}))
	t.Chdir(dir + "/league")
	files, err := new(Finder).Find(t.Context(), ".")
	if err != nil {
		t.Fatal(err)
	}
	content, err := Open(t.Context(), files[0])
	if err != nil {
		t.Fatal(err)
	}
	defer content.Close()
	var got string
	for f, err := range content.Members {
		if err != nil {
			t.Fatal(err)
		}
		got = f.Name + " " + f.Path
	}
	if want := "./games.zip/a/1.psq " + filepath.ToSlash(dir) + "/league/games.zip/a/1.psq"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
