package artifact

import (
	"path/filepath"
	"sync"
	"testing"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

func startCall(t *testing.T, path string) *Journal {
	t.Helper()
	journal, err := StartJournal(path, manifest.Metadata{}, nil, py.DictOf())
	if err != nil {
		t.Error(err)
	}
	return journal
}

// Whole processes meet in these moments too seldom to show anything.
func TestRunsThatShareAFolderCanAllStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), CallFile)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for i := 0; i < 300 && !t.Failed(); i++ {
				startCall(t, path).Discard()
				RemoveAbandoned(path)
			}
		})
	}
	runs.Wait()
}

func TestARunLeavesTheJournalOfALaterOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), CallFile)
	earlier, later := startCall(t, path), startCall(t, path)
	earlier.Discard()
	RemoveAbandoned(path)
	if !IsUnderWay(path) {
		t.Error("the later run is no longer seen")
	}
	later.Discard()
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*")); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}
