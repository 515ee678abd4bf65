// Package layers has only tests. They hold the module's imports to the layers in docs/architecture.md.
package layers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver/all"
)

const module = "github.com/boardmill/boardmill/"

// layers lists folders from the top down. A package belongs to the longest folder that holds it.
// It may import packages of that folder and of lower layers, but not of another folder in its layer.
var layers = [][]string{
	{"cmd/boardmill", "cmd/boardmill-bench", "cmd/boardmill-cluster", "scripts"},
	{"cmd/internal"},
	{"datasets", "bench"},
	{"pipeline/cluster"},
	{"pipeline"},
	{"pipeline/internal"},
	{"internal"},
	{"solver/all"},
	puzzleFolders(),
	{"solver/grid"},
	{"solver/internal"},
	{"solver"},
	{"internal/human"},
	{"internal/lines"},
}

func puzzleFolders() (folders []string) {
	for _, puzzle := range all.Puzzles() {
		folders = append(folders, "solver/"+puzzle.Name)
	}
	return folders
}

// forPeople are the packages that present things to a person, which is the commands' job.
var forPeople = []string{"internal/terminal", "internal/texttable", "internal/page", "internal/draw"}

func TestImportsPointDown(t *testing.T) {
	for name, p := range readModule(t) {
		folder, depth := layerOf(name)
		if folder == "" {
			t.Errorf("%s is in no layer", name)
			continue
		}
		for _, imported := range p.imports {
			if other, otherDepth := layerOf(imported); other != folder && otherDepth <= depth {
				t.Errorf("%s imports %s, but %s is not below %s", name, imported, other, folder)
			}
		}
	}
}

func TestThePipelineDependsOnNoPuzzleAndNoTerminal(t *testing.T) {
	packages := readModule(t)
	for _, target := range slices.Concat(forPeople, puzzleFolders()) {
		if packages[target] == nil {
			t.Errorf("%s does not exist, so this test cannot keep it out", target)
		}
		for name := range packages {
			if chain := importChain(packages, name, target); within(name, "pipeline") && chain != nil {
				t.Errorf("the pipeline depends on %s: %s", target, strings.Join(chain, " imports "))
			}
		}
	}
}

func TestTheGateOnItsOwnHasNoPuzzleAndNoS3(t *testing.T) {
	packages := readModule(t)
	for _, target := range []string{"solver", "pipeline", "internal/store/s3store"} {
		if chain := importChain(packages, "cmd/boardmill-bench", target); chain != nil || packages[target] == nil {
			t.Errorf("%s is gone, or the gate depends on it: %s", target, strings.Join(chain, " imports "))
		}
	}
}

func TestNoStringInThePipelineNamesAPuzzle(t *testing.T) {
	var names []string
	for _, puzzle := range all.Puzzles() {
		names = append(names, puzzle.Name)
	}
	puzzleName := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	for name, p := range readModule(t) {
		for _, literal := range p.literals {
			if within(name, "pipeline") && puzzleName.MatchString(literal) {
				t.Errorf("%s names a puzzle in %s", name, literal)
			}
		}
	}
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// layerOf returns the folder of layers that a package belongs to, or "", and that layer's index.
func layerOf(name string) (folder string, depth int) {
	for i, layer := range layers {
		for _, candidate := range layer {
			if within(name, candidate) && len(candidate) > len(folder) {
				folder, depth = candidate, i
			}
		}
	}
	return folder, depth
}

// importChain returns a chain of imports that leads from one package to another, or nil.
func importChain(packages map[string]*source, from, to string) []string {
	if from == to {
		return []string{to}
	}
	for _, imported := range packages[from].imports {
		if rest := importChain(packages, imported, to); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

// A source is what the rules need to know of one package, without its tests.
type source struct {
	imports  []string // within the module, relative to its root
	literals []string // of strings, with their quotes
}

// readModule returns the packages by folder. It reads the files of every platform and build tag.
func readModule(t *testing.T) map[string]*source {
	t.Helper()
	root := os.DirFS("../..")
	packages := map[string]*source{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		folder := path.Dir(name)
		if packages[folder] == nil {
			packages[folder] = &source{}
		}
		return packages[folder].addFile(name, text)
	})
	if err != nil {
		t.Fatal(err)
	}
	if p := packages["pipeline"]; p == nil || !slices.Contains(p.imports, "solver") {
		t.Fatalf("the pipeline's import of %ssolver was not found, so the module was misread", module)
	}
	return packages
}

func (s *source) addFile(name string, text []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		full, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if imported, ours := strings.CutPrefix(full, module); ours && !slices.Contains(s.imports, imported) {
			s.imports = append(s.imports, imported)
		}
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			s.literals = append(s.literals, literal.Value)
		}
	}
	return nil
}
