//go:build linux

package freedesktop

import (
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// explainStart names the cause of a failed start. The kernel's own answer is the
// same "no such file" for a missing program, folder, interpreter or loader.
func explainStart(path, dir string, err error) error {
	failed := func(format string, args ...any) error { return fault.New(fault.LaunchFailed, format, args...) }
	if dirErr := unix.Access(dir+"/.", unix.X_OK); dirErr != nil {
		return failed("the working folder %s cannot be entered: %v. Create it, or start from another one.", dir, dirErr)
	}
	info, statErr := os.Stat(path)
	switch {
	case statErr != nil:
		return failed("%s cannot be run: %v. Check the path, or install the program.", path, cause(statErr))
	case !info.Mode().IsRegular():
		return failed("%s is a folder or a special file, not a program. Give the path of an executable.", path)
	case unix.Access(path, unix.X_OK) != nil:
		return failed("%s is not executable. Run chmod +x on it, and check that its disk is not mounted noexec.", path)
	}
	interpreter, machine := inspectProgram(path)
	switch {
	case strings.HasSuffix(interpreter, "\r"):
		return failed("%s has Windows line endings, so its interpreter is not found. Save it with Unix line endings.", path)
	case errors.Is(err, syscall.ENOEXEC) && machine != "":
		return failed("%s is built for the architecture %s, and this %s system cannot run it. Use a build for this system.", path, machine, runtime.GOARCH)
	case interpreter != "" && unix.Access(interpreter, unix.X_OK) != nil:
		return failed("%s needs the interpreter %s, which is missing or not executable. Install it, or use a build for this system.", path, interpreter)
	case errors.Is(err, syscall.ENOEXEC):
		return failed("%s is neither a Linux program nor a script that begins with #!. Add that line, or start its interpreter with it as an argument.", path)
	}
	return failed("%s could not be started: %v. Try it in a terminal to learn more.", path, cause(err))
}

// inspectProgram returns a script's interpreter, or a binary's loader and architecture.
func inspectProgram(path string) (interpreter, machine string) {
	file, err := os.Open(path)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	const limit = 256 // as much of a #! line as the kernel reads
	head, _ := io.ReadAll(io.LimitReader(file, limit))
	if line, ok := strings.CutPrefix(string(head), "#!"); ok {
		line = strings.TrimLeft(line, " \t") + "\n"
		return line[:strings.IndexAny(line, " \t\n")], ""
	}
	binary, err := elf.NewFile(file)
	if err != nil {
		return "", ""
	}
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_INTERP {
			loader, _ := io.ReadAll(io.LimitReader(segment.Open(), limit))
			interpreter = string(bytes.TrimRight(loader, "\x00"))
		}
	}
	return interpreter, strings.ToLower(strings.TrimPrefix(binary.Machine.String(), "EM_"))
}

// cause drops the operation and path that the os package puts before an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
