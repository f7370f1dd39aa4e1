//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"

	"github.com/dextra-mcp/dextra/internal/config"
	"github.com/dextra-mcp/dextra/internal/testbed"
)

// stage is a private desktop with real apps: Calc fills one workspace, the widget factory and
// Mousepad another, and the fixture stands in front on both. Partly under it lies an app that is masked.
type stage struct {
	binary, name string
	size         image.Point
	env          []string
	fixture      *testbed.Process
	cleanUp      []func()
}

const maskedApp = "masked"

func setStage(binary, size string) (*stage, error) {
	home, err := os.MkdirTemp("", "dextra-bench")
	if err != nil {
		return nil, err
	}
	s := &stage{binary: binary, name: fmt.Sprint("bench", os.Getpid()), env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}}
	s.cleanUp = append(s.cleanUp, func() {
		_, _ = s.run("desktop", "stop", s.name)
		_ = os.RemoveAll(home)
	})
	if s.size, err = config.ParseSize(size); err == nil {
		err = s.build(size)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stage) build(size string) error {
	var desktop struct{ Env []string }
	if err := s.query(&desktop, "desktop", "start", s.name, "--size", size); err != nil {
		return err
	}
	for _, variable := range desktop.Env {
		if !strings.HasSuffix(variable, "=") {
			s.env = append(s.env, variable)
		}
	}
	s.env = append(s.env, "DEXTRA_NEVER="+maskedApp, "SAL_USE_VCLPLUGIN=gtk3", "DO_NOT_TRACK=1", "CUA_TELEMETRY_ENABLED=0", "CUA_DRIVER_RS_TELEMETRY_ENABLED=0")
	for _, words := range [][]string{
		{"app", "soffice", "--args", `["--calc", "--nologo", "--norestore"]`, "--timeout_ms", "120000"},
		{"wait", "still", "--ms", "3000", "--timeout_ms", "60000"},
		{"key", "Escape"}, // closes the tip of the day
		{"window", "maximize", "--target", "Calc"},
		{"window", "switch_workspace", "--workspace", "1"},
		{"app", "mousepad"},
		{"type", strings.Repeat("The quick brown fox jumps over the lazy dog, and then it does so again.\n", 40)},
		{"window", "snap", "--side", "right"},
		{"app", "gtk3-widget-factory"},
		{"window", "move", "--x", "0", "--y", "0"},
	} {
		if _, err := s.run(append(words, "--access", "all")...); err != nil {
			return err
		}
	}
	_, err := s.addFixture("--name", maskedApp, "--at", "300,600")
	if err == nil {
		s.fixture, err = s.addFixture("--at", "60,560")
	}
	if err != nil {
		return err
	}
	_, err = s.run("wait", "--ms", "1000")
	return err
}

func (s *stage) addFixture(flags ...string) (*testbed.Process, error) {
	fixture, err := testbed.StartScript(s.env, testbed.Fixture, append(flags, "--above")...)
	if err != nil {
		return nil, err
	}
	s.cleanUp = append(s.cleanUp, fixture.Stop)
	return fixture, fixture.Eval("window.stick()", nil)
}

func (s *stage) close() {
	for i := len(s.cleanUp) - 1; i >= 0; i-- {
		s.cleanUp[i]()
	}
}

// run runs a dextra command on the stage.
func (s *stage) run(words ...string) (string, error) {
	cmd := exec.Command(s.binary, words...)
	cmd.Env = s.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("dextra %.80s: %w: %s", strings.Join(words, " "), err, out)
	}
	return string(out), nil
}

func (s *stage) query(into any, words ...string) error {
	out, err := s.run(append(words, "--json")...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), into)
}

// lampShows reports whether a picture has the fixture's lamp in the colour that it has now.
func (s *stage) lampShows(picture image.Image) (bool, error) {
	const red, green = 0xc00000, 0x00c000
	var isGreen bool
	err := s.fixture.Eval("lamp.green", &isGreen)
	color := map[bool]int{false: red, true: green}[isGreen]
	lamp := testbed.Find(picture, color)
	return lamp.Dx() > 50 && lamp.Dy() > 30, err
}
