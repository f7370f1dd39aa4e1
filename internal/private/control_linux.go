package private

import (
	"context"
	"encoding/json"
	"net"
	"path/filepath"
	"time"

	"github.com/dextra-mcp/dextra/internal/fault"
)

const controlTimeout = 15 * time.Second

// order is the one message that a connection to the control socket carries. Only the
// user can reach that socket, as it lies in an owner-only folder.
type order struct {
	Stop    bool
	Argv    []string
	LogFile string
}

// answer is the owner's reply to an order, and a new supervisor's report.
type answer struct {
	Info  Info
	Error *fault.Error
}

func failure(err error) answer {
	if err == nil {
		return answer{}
	}
	return answer{Error: fault.From(err)}
}

func (a answer) err() error {
	if a.Error == nil {
		return nil
	}
	return a.Error
}

// Spawn has a desktop's owner start a program that ends with the desktop. The program
// runs in / with the session's environment, and its output is appended to logFile.
func Spawn(ctx context.Context, name string, argv []string, logFile string) error {
	folder, err := folderOf(name)
	if err != nil {
		return err
	}
	if _, ok := Lookup(name); !ok {
		return notFound(name)
	}
	if logFile, err = filepath.Abs(logFile); err != nil {
		return err
	}
	reply, err := folder.send(ctx, order{Argv: argv, LogFile: logFile})
	if err != nil {
		return notAnswering(ctx, name)
	}
	return reply.err()
}

// Stop ends a desktop and everything that was started on it, and returns when all of it is gone.
func Stop(ctx context.Context, name string) error {
	folder, err := folderOf(name)
	if err != nil {
		return err
	}
	if !folder.owned() {
		if err := folder.sweep(); err != nil {
			return err
		}
		return notFound(name)
	}
	deadline, cancel := context.WithTimeout(ctx, controlTimeout)
	defer cancel()
	var supervisor process
	// There is no socket yet while a desktop starts, and no answer if its supervisor exits first.
	for ordered := false; (!ordered && folder.owned()) || supervisor.running(); {
		if !ordered {
			if info, ok := Lookup(name); ok && info.Detached {
				supervisor, _ = readProcess(info.PID)
			}
			reply, err := folder.send(deadline, order{Stop: true})
			if reply.Error != nil {
				return reply.Error
			}
			ordered = err == nil
		}
		if pause(deadline, time.Millisecond) != nil {
			return notAnswering(ctx, name)
		}
	}
	return folder.sweep()
}

func notFound(name string) error {
	return fault.New(fault.NotFound, "no private desktop is named %s. Run `dextra desktop list` to see them.", name)
}

func notAnswering(ctx context.Context, name string) error {
	if ctx.Err() != nil {
		return fault.From(ctx.Err())
	}
	return fault.New(fault.NotResponding,
		"the desktop %s does not answer. Try again, or end the process that `dextra desktop list` shows.", name)
}

func (f folder) send(ctx context.Context, order order) (reply answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, controlTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", f.controlSocket())
	if err != nil {
		return reply, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err = json.NewEncoder(conn).Encode(order); err == nil {
		err = json.NewDecoder(conn).Decode(&reply)
	}
	return reply, err
}

func (d *Desktop) serveControl() {
	for d.life.Err() == nil {
		conn, err := d.control.Accept()
		if err != nil {
			_ = pause(d.life, pollInterval)
			continue
		}
		go d.obey(conn)
	}
}

func (d *Desktop) obey(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(controlTimeout))
	var order order
	if json.NewDecoder(conn).Decode(&order) != nil {
		return
	}
	d.answering.RLock()
	defer d.answering.RUnlock()
	var err error
	if order.Stop {
		err = d.Stop()
	} else {
		err = d.spawn(order.Argv, order.LogFile)
	}
	_ = json.NewEncoder(conn).Encode(failure(err))
}

func (d *Desktop) spawn(argv []string, logFile string) error {
	if len(argv) == 0 {
		return fault.New(fault.InvalidArgument, "there is no program to start. Name one.")
	}
	log, err := openLog(logFile)
	if err != nil {
		return fault.New(fault.LaunchFailed, "cannot open the log: %v. Check its folder.", err)
	}
	defer log.Close()
	cmd := d.command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	_, err = d.launch(cmd)
	return err
}
