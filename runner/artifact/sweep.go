package artifact

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// folderLock is shared by those who have a temporary file in a folder. It ends with its process, however that ends.
type folderLock struct{ folder *os.File }

// lockFolder gives a lock with no folder if it cannot be had.
func lockFolder(path string, how int) folderLock {
	folder, err := os.Open(path)
	if err != nil {
		return folderLock{}
	}
	if syscall.Flock(int(folder.Fd()), how) != nil {
		_ = folder.Close() // Nothing was written to it.
		return folderLock{}
	}
	return folderLock{folder}
}

func (l folderLock) release() {
	if l.folder != nil {
		_ = l.folder.Close() // Nothing was written to it.
	}
}

// Sweep removes the temporary files that killed runs left in a folder. While anybody writes there it leaves them to the next run.
func Sweep(path string) {
	lock := lockFolder(path, syscall.LOCK_EX|syscall.LOCK_NB)
	defer lock.release()
	if lock.folder == nil {
		return
	}
	names, _ := lock.folder.Readdirnames(0)
	for _, name := range names {
		if isTemporary(name) {
			_ = os.Remove(filepath.Join(path, name)) // It only takes up room.
		}
	}
}

// isTemporary knows the names that renameio gives to artifacts under way: a dot, the artifact's name and a number.
func isTemporary(name string) bool {
	artifact := strings.TrimRight(name, "0123456789")
	return strings.HasPrefix(name, ".") && artifact != name && slices.Contains([]string{".json", ".jsonl", ".html", ".sql"}, filepath.Ext(artifact))
}
