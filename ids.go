package dextra

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/dextra-mcp/dextra/internal/paths"
	"github.com/dextra-mcp/dextra/internal/platform"
)

// windowIDs numbers windows. A number is never given twice, though platforms reuse their handles.
type windowIDs struct {
	file string

	mu    sync.Mutex
	state struct {
		Last  int            `json:"last"`
		Known map[string]int `json:"known"`
	}
}

// mostKnownWindows is when closed windows are forgotten. Until then one that is hidden and shown again keeps its id.
const mostKnownWindows = 512

func loadWindowIDs(file string) *windowIDs {
	ids := &windowIDs{file: file}
	if data, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(data, &ids.state) // written in one step, so it is whole
	}
	if ids.state.Known == nil {
		ids.state.Known = map[string]int{}
	}
	return ids
}

func (ids *windowIDs) assign(windows []platform.Window) ([]string, error) {
	ids.mu.Lock()
	defer ids.mu.Unlock()
	last, present := ids.state.Last, make(map[string]int, len(windows))
	names := make([]string, len(windows))
	for i, w := range windows {
		key := fmt.Sprintf("%x/%d", w.Handle, w.PID)
		if ids.state.Known[key] == 0 {
			ids.state.Last++
			ids.state.Known[key] = ids.state.Last
		}
		present[key] = ids.state.Known[key]
		names[i] = fmt.Sprintf("w%d", present[key])
	}
	if len(ids.state.Known) > len(present)+mostKnownWindows {
		ids.state.Known = present
	}
	if ids.state.Last == last || ids.file == "" {
		return names, nil
	}
	data, _ := json.Marshal(ids.state)
	return names, paths.WriteFile(ids.file, data)
}
