package deps

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// warnIfUnpinned points out a git package that follows a repository's main line.
func (in *installer) warnIfUnpinned(r *request) error {
	revision := cmp.Or(r.revision, "HEAD")
	if r.kind != gitKind || !r.warnUnpinned || !slices.Contains([]string{"HEAD", "main", "master"}, revision) {
		return nil
	}
	return in.warn(r.errorf("%s follows %s, which can change at any time", r.shown(), revision).
		WithHint("set 'revision' to a tag or a commit").Named("DepsUnpinned"))
}

// checkOut puts a revision's files in a new folder, and returns the package's folder in it and the commit.
func (in *installer) checkOut(r *request) (dir, commit string, err error) {
	if dir, err = in.newDir(); err != nil {
		return "", "", err
	}
	if commit, err = in.fetchCommit(dir, r.location, cmp.Or(r.revision, "HEAD")); err != nil {
		return "", "", err
	}
	if _, err = in.git(dir, "checkout", "--quiet", "--detach", commit); err != nil {
		return "", "", err
	}
	if r.subdirectory != "" && !isOwnFolder(dir, r.subdirectory) {
		return "", "", fmt.Errorf("it has no folder '%s'", r.subdirectory)
	}
	return filepath.Join(dir, r.subdirectory), commit, nil
}

func (in *installer) fetchCommit(dir, url, revision string) (string, error) {
	if _, err := in.git(dir, "init", "--quiet"); err != nil {
		return "", err
	}
	_, err := in.git(dir, "fetch", "--quiet", "--depth=1", "--", url, revision)
	if err == nil {
		revision = "FETCH_HEAD"
	} else if strings.Trim(revision, "0123456789abcdef") == "" {
		// No server hands out a commit by its short name, and some not by its full one.
		_, err = in.git(dir, "fetch", "--quiet", "--tags", "--", url, "refs/heads/*:refs/remotes/origin/*")
	}
	if err != nil {
		return "", err
	}
	commit, err := in.git(dir, "rev-parse", "--verify", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("it has no revision '%s'", revision)
	}
	return commit, nil
}

// git runs a command on the files in dir. The repository is kept beside them and never installed, since it records the URL.
func (in *installer) git(dir string, args ...string) (string, error) {
	command := exec.CommandContext(in.ctx, "git", args...)
	command.Dir = in.ws.Dir
	repository := dir + ".git"
	// A git hook that calls purlin has set these to the user's own repository.
	command.Env = append(os.Environ(), "GIT_DIR="+repository, "GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+filepath.Join(repository, "index"))
	output, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		return "", errors.New(strings.TrimSpace(string(failed.Stderr)))
	}
	return strings.TrimSpace(string(output)), err
}

// isOwnFolder reports whether name is a real folder in dir, not reached through a link that leaves it.
func isOwnFolder(dir, name string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Lstat(filepath.Clean(name))
	return err == nil && info.IsDir()
}
