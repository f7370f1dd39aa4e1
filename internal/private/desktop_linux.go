package private

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/session"
)

const startTimeout = 30 * time.Second

// Desktop is a private desktop that this process owns.
type Desktop struct {
	info    Info
	folder  folder
	lock    *flock.Flock
	family  *family
	log     *os.File
	control net.Listener

	// life ends when the desktop is to stop.
	life    context.Context
	endLife context.CancelFunc
	// starting is read-locked while a process starts, so that Stop misses none.
	starting sync.RWMutex
	// answering is read-locked while an order is carried out, so that a supervisor replies before it exits.
	answering sync.RWMutex
	stop      func() error
}

// Start starts a desktop that ends with Stop, or with this process. It returns once
// windows are managed. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Desktop, error) {
	return start(ctx, options, newFamily())
}

func start(ctx context.Context, options Options, family *family) (*Desktop, error) {
	options, err := options.normalized()
	if err != nil {
		return nil, err
	}
	programs, err := findPrograms(options)
	if err != nil {
		return nil, err
	}
	d := &Desktop{family: family, info: Info{
		Name: options.Name, Size: options.Size, Implicit: options.Implicit, PID: os.Getpid(), Detached: family.reaper != 0,
		Session: session.Session{Private: options.Name, Reason: "it is a private desktop", Base: session.BaseFrom(options.Env)},
	}}
	if d.folder, err = folderOf(options.Name); err != nil {
		return nil, err
	}
	if err := d.folder.checkLength(); err != nil {
		return nil, err
	}
	if d.lock, err = d.folder.claim(); err != nil {
		return nil, err
	}
	d.life, d.endLife = context.WithCancel(context.Background())
	d.stop = sync.OnceValue(d.tearDown)
	if err := d.bringUp(ctx, programs); err != nil {
		_ = d.stop()
		return nil, err
	}
	if !d.info.Detached {
		go family.watch(d.life)
	}
	context.AfterFunc(d.life, func() { _ = d.stop() })
	return d, nil
}

// Session returns what a program needs to reach the desktop.
func (d *Desktop) Session() session.Session { return d.info.Session }

// Track has Stop end a session leader that was just started for this desktop, its session and its descendants.
func (d *Desktop) Track(pid int) { d.family.track(pid) }

// Stop ends the desktop's processes, removes its files and returns when they are gone. It may be called again.
func (d *Desktop) Stop() error { return d.stop() }

func (d *Desktop) bringUp(caller context.Context, programs programs) (err error) {
	ctx, cancel := context.WithTimeout(caller, startTimeout)
	defer cancel()
	if d.log, err = openLog(d.folder.logFile()); err != nil {
		return err
	}
	if err = d.startXServer(ctx, programs.xServer); err == nil {
		managed := make(chan error, 1)
		go func() { managed <- d.startWindowManager(ctx, programs.windowManager) }()
		err = cmp.Or(d.startBuses(ctx, programs), <-managed)
	}
	if caller.Err() != nil {
		return fault.From(caller.Err())
	}
	if err != nil {
		return err
	}
	if d.control, err = net.Listen("unix", d.folder.controlSocket()); err != nil {
		return err
	}
	d.info.Started = time.Now()
	go d.serveControl()
	return d.folder.publish(d.info)
}

func (d *Desktop) tearDown() error {
	d.starting.Lock()
	d.endLife()
	d.starting.Unlock()
	os.Remove(d.folder.infoFile())
	err := d.family.end()
	if d.control != nil {
		d.control.Close()
	}
	d.log.Close()
	return cmp.Or(err, d.folder.release(d.lock))
}

func openLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// command prepares a program to run on the desktop, in a session of its own.
func (d *Desktop) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = "/", d.info.Session.Environ()
	cmd.Stdout, cmd.Stderr = d.log, d.log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func (d *Desktop) launch(cmd *exec.Cmd) (exited <-chan struct{}, err error) {
	d.starting.RLock()
	defer d.starting.RUnlock()
	if d.life.Err() != nil {
		return nil, fault.New(fault.NoDesktop, "the desktop %s has stopped. Start it again.", d.info.Name)
	}
	if exited, err = startBound(cmd); err != nil {
		return nil, fault.New(fault.LaunchFailed, "cannot start %s: %v. Check that it is installed.", cmd.Path, err)
	}
	d.family.track(cmd.Process.Pid)
	return exited, nil
}

// startServer launches a server and waits for ready, whose context ends if the server exits.
func (d *Desktop) startServer(ctx context.Context, cmd *exec.Cmd, ready func(context.Context) error) (<-chan struct{}, error) {
	exited, err := d.launch(cmd)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		<-exited
		cancel(errors.New("it exited"))
	}()
	if err := ready(ctx); err != nil {
		return nil, fault.New(fault.LaunchFailed, "%s did not start: %v. Check its installation; the desktop's log ends with %q.",
			filepath.Base(cmd.Path), cmp.Or(context.Cause(ctx), err), d.logTail())
	}
	return exited, nil
}

// startVitalServer starts a server that writes a line to descriptor 3 when it is
// ready, and without which the desktop cannot go on.
func (d *Desktop) startVitalServer(ctx context.Context, cmd *exec.Cmd) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	defer writer.Close()
	cmd.ExtraFiles = []*os.File{writer}
	exited, err := d.startServer(ctx, cmd, func(ctx context.Context) error {
		defer context.AfterFunc(ctx, func() { reader.Close() })()
		_, err := bufio.NewReader(reader).ReadString('\n')
		return err
	})
	if err == nil {
		go func() {
			<-exited
			d.endLife()
		}()
	}
	return err
}

func (d *Desktop) logTail() string {
	const length = 400
	log, _ := os.ReadFile(d.folder.logFile())
	return strings.Join(strings.Fields(string(log[max(0, len(log)-length):])), " ")
}
