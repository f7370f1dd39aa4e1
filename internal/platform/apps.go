package platform

import (
	"cmp"
	"context"
)

// Apps finds, starts and ends programs.
type Apps interface {
	// Installed lists the apps that a launcher would show.
	Installed(ctx context.Context) ([]App, error)
	// Identify says which app a window belongs to: the installed app if there is one, else an App
	// with only an ID and a Name, made from the window's class. It never names an interpreter.
	Identify(ctx context.Context, w Window) App
	// Handler returns the user's default app for a URL or an absolute path.
	Handler(ctx context.Context, fileOrURL string) (App, error)
	// Program returns the absolute path of the executable that name stands for, as a shell with the
	// caller's folder and environment would find it, or "" if it stands for none.
	Program(name string, caller Caller) string
	// Start runs a program that outlives this process.
	Start(ctx context.Context, launch Launch) (Process, error)
	// Lineages returns a process with its ancestors, the nearest first. For one that runs in a terminal
	// multiplexer, those of the multiplexer's clients follow.
	Lineages(pid int) [][]int
	// Running reports whether a process exists and has not ended.
	Running(pid int) bool
	// Terminate asks a process to end or, with force, ends it.
	Terminate(pid int, force bool) error
}

// App is an application, installed or only running.
type App struct {
	ID      string   // desktop id without ".desktop", bundle id or app id; else the lower-case window class
	Name    string   // as shown to the user
	Aliases []string // other names that a person may use: untranslated and generic name, program, window class
	Kind    AppKind
}

// Identifier returns the app's ID or, for a program that has none, its name.
func (a App) Identifier() string { return cmp.Or(a.ID, a.Name) }

// AppKind is what an app says that it is, as far as that bears on what it can be made to do.
type AppKind string

// The kinds of app.
const (
	OtherApp AppKind = ""
	Browser  AppKind = "browser"
	Terminal AppKind = "terminal" // also an app that runs in one, or that runs the file that it is given
	IDE      AppKind = "ide"
)

// Caller is the process on whose behalf a program is started.
type Caller struct {
	Dir string
	Env []string
}

// Launch says what to start: an installed app, or a program by its path.
type Launch struct {
	AppID   string   // runs in the desktop's own environment
	Program string   // runs in the caller's folder and environment, plus the desktop's variables
	Args    []string // for an app, files are absolute paths
	Caller  Caller
}

// Process is a program that Start began.
type Process interface {
	PID() int
	// Exited is closed once the process has ended.
	Exited() <-chan struct{}
	// Status is valid after Exited: whether it succeeded, and "status 3" or "signal SIGSEGV".
	Status() (ok bool, description string)
	// Output returns the last bytes, at most limit, that it wrote to standard output and error.
	Output(limit int) string
	// Owns reports whether pid is this process or one that it started, also after it has itself ended.
	Owns(pid int) bool
	// Alive reports whether any process that it Owns still runs.
	Alive() bool
	// Release drops what was kept for Output. The program keeps running.
	Release()
}
