package session

import (
	"slices"
	"testing"
)

func TestApplySetsAndUnsets(t *testing.T) {
	s := Session{Vars: []string{"DISPLAY=:5", "WAYLAND_DISPLAY="}}
	env := []string{"DISPLAY=:0", "WAYLAND_DISPLAY=wayland-0", "DISPLAY_X=1", "EMPTY=", "DISPLAY=:1"}
	if got := s.Apply(env); !slices.Equal(got, []string{"DISPLAY_X=1", "EMPTY=", "DISPLAY=:5"}) || env[0] != "DISPLAY=:0" {
		t.Errorf("got %q, and the input became %q", got, env)
	}
}

func TestBaseFromKeepsNoSecrets(t *testing.T) {
	got := BaseFrom([]string{"HOME=/h", "API_KEY=s", "LC_TOKEN=s", "LC_TIME=C", "PATH=/venv/bin"})
	if !slices.Equal(got, []string{"HOME=/h", "LC_TIME=C", "PATH=" + standardPath, "LANG=C.UTF-8"}) {
		t.Errorf("got %q", got)
	}
}
