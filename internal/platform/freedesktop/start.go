//go:build linux

package freedesktop

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// terminals are tried in order, each with the option after which it takes a command as separate words.
var terminals = [][]string{
	{"xdg-terminal-exec"}, {"x-terminal-emulator", "-e"},
	{"ptyxis", "--"}, {"gnome-terminal", "--"}, {"kgx", "--"}, {"konsole", "-e"}, {"xfce4-terminal", "-x"},
	{"mate-terminal", "-x"}, {"alacritty", "-e"}, {"kitty", "--"}, {"xterm", "-e"}, {"foot", "--"},
}

// Program returns the absolute path of the executable that name stands for to the caller, or "".
func (a *Apps) Program(name string, caller platform.Caller) string {
	env, dir := a.callerPlace(caller)
	return env.lookPath(name, dir)
}

// callerPlace returns where a caller's names are looked up. The desktop fills in what the caller lacks.
func (a *Apps) callerPlace(caller platform.Caller) (env environment, dir string) {
	env = a.env.with(caller.Env...)
	return env, cmp.Or(caller.Dir, env.home())
}

// Start runs an installed app or a program in a session of its own, so that it outlives this process.
func (a *Apps) Start(ctx context.Context, launch platform.Launch) (platform.Process, error) {
	if slices.ContainsFunc(launch.Args, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
		return nil, fault.New(fault.InvalidArgument, "an argument holds a NUL character, which no program can receive. Remove it.")
	}
	prepare := a.programCommand
	if launch.AppID != "" {
		prepare = a.appCommand
	}
	cmd, err := prepare(launch)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	makeAccessible(cmd)
	if a.session.Private != "" {
		if err := useFreshProfile(cmd, filepath.Join(a.session.Var("XDG_RUNTIME_DIR"), "profiles")); err != nil {
			return nil, err
		}
	}
	p, err := startProcess(cmd)
	if err != nil {
		return nil, err
	}
	if a.started != nil {
		a.started(p.PID())
	}
	return p, nil
}

func (a *Apps) programCommand(launch platform.Launch) (*exec.Cmd, error) {
	env, dir := a.callerPlace(launch.Caller)
	path, err := findProgram(launch.Program, env, dir)
	if err != nil {
		return nil, err
	}
	return newCommand(path, launch.Args, a.session.Apply(launch.Caller.Env), dir), nil
}

func (a *Apps) appCommand(launch platform.Launch) (*exec.Cmd, error) {
	e := a.catalog.fresh().byID[launch.AppID]
	if e == nil {
		return nil, fault.New(fault.NotFound, "no app with the id %q is installed. List the installed apps to see their ids.", launch.AppID)
	}
	words, err := e.command(launch.Args)
	if err != nil {
		return nil, err
	}
	dir := a.env.resolve(e.dir, a.env.home())
	path, err := findProgram(words[0], a.env, dir)
	if err != nil {
		return nil, fault.Append(err, "It is named in %s.", e.path)
	}
	if !e.terminal {
		return newCommand(path, words[1:], a.env, dir), nil
	}
	for _, terminal := range terminals {
		if terminalPath := a.env.lookPath(terminal[0], dir); terminalPath != "" {
			return newCommand(terminalPath, slices.Concat(terminal[1:], []string{path}, words[1:]), a.env, dir), nil
		}
	}
	return nil, fault.New(fault.LaunchFailed, "%s runs in a terminal, and none is installed. Install one, such as xterm.", e.name)
}

// findProgram leaves a path unchecked: the failure to start it tells more about what is wrong.
func findProgram(name string, env environment, dir string) (string, error) {
	if strings.Contains(name, "/") {
		return env.resolve(name, dir), nil
	}
	if path := env.lookPath(name, dir); path != "" {
		return path, nil
	}
	return "", fault.New(fault.LaunchFailed, "the program %q is not on the PATH. Install it, or give its full path.", name)
}

func newCommand(path string, args []string, env environment, dir string) *exec.Cmd {
	return &exec.Cmd{Path: path, Args: append([]string{path}, args...), Env: env.with("PWD=" + dir), Dir: dir}
}
