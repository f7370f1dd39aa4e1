package dextra

import (
	"os"
	"testing"

	"github.com/dextra-mcp/dextra/internal/paths"
)

// TestMain keeps the examples away from the desktop and the files of whoever runs them.
func TestMain(m *testing.M) {
	root, err := os.MkdirTemp("/tmp", "dx")
	if err != nil {
		panic(err)
	}
	paths.Isolate(root)
	path := os.Getenv("PATH")
	os.Clearenv()
	os.Setenv("PATH", path)
	os.Setenv("HOME", root)
	status := m.Run()
	os.RemoveAll(root)
	os.Exit(status)
}
