//go:build unix

package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"testing"
	"time"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	check(t, err)
	if data, _ := os.ReadFile(path); string(data) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q and %v", path, data, info.Mode(), content, mode)
	}
}

func inEmptyFolder(t *testing.T, umask int) {
	t.Chdir(t.TempDir())
	before := syscall.Umask(umask)
	t.Cleanup(func() { syscall.Umask(before) })
}

func TestANewFileFollowsTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	inEmptyFolder(t, 0o027)
	check(t, Create("a", []byte("1"), 0o666), Replace("b", []byte("2"), 0o666))
	holds(t, "a", "1", 0o640)
	holds(t, "b", "2", 0o640)
	for _, mode := range []fs.FileMode{0o600, 0o775, 0o444} {
		check(t, os.Chmod("a", mode), Replace("a", []byte("3"), 0o666))
		holds(t, "a", "3", mode)
	}
}

func TestAFileKeepsItsOwner(t *testing.T) {
	inEmptyFolder(t, 0o022)
	check(t, os.WriteFile("a", nil, 0o640))
	if os.Chown("a", 1234, 5678) != nil {
		t.Skip("only root can give a file away")
	}
	var stat syscall.Stat_t
	check(t, Replace("a", nil, 0o666), syscall.Stat("a", &stat))
	if stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("it belongs to %d:%d", stat.Uid, stat.Gid)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	inEmptyFolder(t, 0o022)
	check(t, os.MkdirAll("far/away", 0o777), os.Symlink("far/away", "near"),
		os.Symlink("near/second", "first"), os.Symlink("../file", "near/second"), os.Symlink("near/../new", "other"))
	check(t, Replace("first", []byte("dangling"), 0o666))
	holds(t, "far/file", "dangling", 0o644)
	check(t, os.Chmod("far/file", 0o600), Replace("first", []byte("again"), 0o666), Create("other", []byte("new"), 0o666))
	holds(t, "far/file", "again", 0o600)
	holds(t, "far/new", "new", 0o644)

	check(t, os.Symlink("loop", "loop"))
	for _, err := range []error{Replace("loop", nil, 0o666), Create("loop", nil, 0o666)} {
		if !errors.Is(err, syscall.ELOOP) {
			t.Errorf("a loop gives %v", err)
		}
	}
}

func TestPipesAndDescriptorsAreWrittenAsTheyStand(t *testing.T) {
	inEmptyFolder(t, 0o022)
	check(t, syscall.Mkfifo("pipe", 0o600))
	pipe, err := os.OpenFile("pipe", os.O_RDWR, 0)
	check(t, err, Replace("pipe", []byte("abc"), 0o666))
	defer func() { _ = pipe.Close() }()
	_, err = pipe.WriteString("end")
	got := make([]byte, 10)
	if n, _ := pipe.Read(got); err != nil || string(got[:n]) != "abcend" {
		t.Errorf("the pipe gave %q, %v", got[:n], err)
	}

	log, err := os.OpenFile("log", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	check(t, err)
	fmt.Fprint(log, "before ")
	check(t, Replace(fmt.Sprint("/dev/fd/", log.Fd()), []byte("during"), 0o666))
	fmt.Fprint(log, " after")
	check(t, log.Close())
	holds(t, "log", "before during after", 0o600)
}

func TestAWriteClearsOnlyOurStaleFiles(t *testing.T) {
	inEmptyFolder(t, 0o022)
	temp := func() string {
		f, err := Temp(".", 0o600)
		check(t, err, f.Close())
		return f.Name()
	}
	const folder = ".writing-1111111111"
	inUse := temp()
	stays := map[string]bool{
		temp(): false, ".writing-2718281828": false,
		".writing-notes": true, ".writing-2024": true, ".writing-2718281828.txt": true, ".writing-agentodds-ideas": true, folder: true,
	}
	check(t, os.Mkdir(folder, 0o777))
	for name := range stays {
		_ = os.WriteFile(name, nil, 0o600)
		check(t, os.Chtimes(name, time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	stays[inUse] = true
	check(t, Create("a", nil, 0o666))
	for name, want := range stays {
		if _, err := os.Lstat(name); (err == nil) != want {
			t.Errorf("%s: stays is %v", name, !want)
		}
	}
}
