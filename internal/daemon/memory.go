package daemon

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/dextra-mcp/dextra/internal/paths"
)

// memory is a client's coordinate frame and target. The front keeps a copy, because a new daemon
// would otherwise take a point in a window's picture for a point on the display.
type memory struct {
	mu   sync.Mutex
	data []byte
	file string // only a named client outlives its process
}

// open starts afresh for a desktop, or from what a named client saved there lately.
func (m *memory) open(dir files, name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.data, m.file = nil, ""; name == "" {
		return
	}
	m.file = dir.path(fmt.Sprintf("client-%.8x.json", sha256.Sum256([]byte(name))))
	if info, err := os.Stat(m.file); err == nil && time.Since(info.ModTime()) < IdleLimit {
		m.data, _ = os.ReadFile(m.file)
	}
}

func (m *memory) get() []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.data
}

// set keeps data. Failing to save it matters only if the daemon goes too, so it does not fail the call.
func (m *memory) set(data []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.file == "":
	case data == nil:
		_ = os.Remove(m.file)
	case bytes.Equal(data, m.data):
		_ = os.Chtimes(m.file, time.Time{}, time.Now())
	default:
		_ = paths.WriteFile(m.file, data)
	}
	m.data = data
}
