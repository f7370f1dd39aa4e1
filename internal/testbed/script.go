// Package testbed holds what the end-to-end tests and the benchmark share: apps that report
// what they received, and an MCP client that shows the wire.
package testbed

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Python is the system's interpreter, the one that has the GTK bindings.
const Python = "/usr/bin/python3"

// The scripts. Each says what it does at its top.
var (
	//go:embed fixture.py
	Fixture string
	//go:embed form.py
	Form string
	//go:embed form_qt.py
	QtForm string
	//go:embed mock.py
	Mock string
	//go:embed probe.py
	Probe string
)

const answerLimit = 60 * time.Second

// Process is a child that answers lines with lines.
type Process struct {
	*exec.Cmd
	In io.WriteCloser

	out    *os.File
	lines  *bufio.Reader
	stderr lockedBuffer
}

type lockedBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

// Start runs a program with exactly the given environment.
func Start(env []string, argv ...string) (*Process, error) {
	out, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()
	p := &Process{Cmd: exec.Command(argv[0], argv[1:]...), out: out, lines: bufio.NewReaderSize(out, 1<<20)}
	p.Env, p.Stdout, p.Stderr, p.WaitDelay = env, childOut, &p.stderr, time.Second
	if p.In, err = p.StdinPipe(); err != nil {
		return nil, err
	}
	return p, p.Start()
}

// StartScript runs one of the scripts.
func StartScript(env []string, script string, args ...string) (*Process, error) {
	return Start(env, append([]string{Python, "-c", script}, args...)...)
}

// ReadLine returns the next line of output.
func (p *Process) ReadLine() ([]byte, error) {
	_ = p.out.SetReadDeadline(time.Now().Add(answerLimit))
	line, err := p.lines.ReadBytes('\n')
	if err != nil {
		p.stderr.mu.Lock()
		defer p.stderr.mu.Unlock()
		return nil, fmt.Errorf("reading from %s: %w; it said: %s", p.Path, err, p.stderr.data.String())
	}
	return line, nil
}

// Eval has a script evaluate an expression, and stores its value unless into is nil.
func (p *Process) Eval(expression string, into any) error {
	_, _ = fmt.Fprintln(p.In, expression) // reading tells why it has gone
	line, err := p.ReadLine()
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(line, into)
}

// Where returns the place on the screen of one of the fixture's widgets.
func (p *Process) Where(widget string) (image.Rectangle, error) {
	var n [4]int
	err := p.Eval(fmt.Sprintf("where(%q)", widget), &n)
	return image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]), err
}

// Stop kills the process and waits for it.
func (p *Process) Stop() {
	_ = p.Process.Kill()
	_ = p.Wait()
	p.out.Close()
}
