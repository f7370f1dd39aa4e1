package tree

import (
	"encoding/json"
	"maps"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/dextra-mcp/dextra/internal/paths"
)

const (
	// reserveStep is how many numbers are claimed on disk at once, so that a killed process's are never given again.
	reserveStep = 1000
	// MostRefs is how many refs are kept. Past it, the half that has gone unused longest is forgotten.
	MostRefs = 100_000
)

// Refs numbers elements. A number is never given twice.
type Refs struct {
	file string

	mu      sync.Mutex
	last    int
	clock   int
	numbers map[string]int
	state   struct {
		Reserved int              `json:"reserved"`
		Entries  map[int]Referent `json:"entries,omitempty"`
	}
}

// Referent is what a ref stands for.
type Referent struct {
	Key    string `json:"key"`
	Window string `json:"window"`
	Role   Role   `json:"role"`
	Name   string `json:"name"`
	// Recognised says that the element was read from pixels.
	Recognised bool `json:"ocr,omitempty"`

	used int
}

// LoadRefs continues from a file, which need not exist. With no file name, refs last as long as the process.
func LoadRefs(file string) *Refs {
	r := &Refs{file: file, numbers: map[string]int{}}
	if data, err := os.ReadFile(file); err == nil {
		_ = json.Unmarshal(data, &r.state) // written in one step, so it is whole
	}
	if r.last = r.state.Reserved; r.state.Entries == nil {
		r.state.Entries = map[int]Referent{}
	}
	for number, entry := range r.state.Entries {
		r.numbers[entry.Key] = number
	}
	return r
}

// Assign returns the ref of an element in a window, and gives it one if need be.
func (r *Refs) Assign(n *Node, window string) (string, error) {
	const longestName = 60
	r.mu.Lock()
	defer r.mu.Unlock()
	number, known := r.numbers[n.Key]
	if !known {
		if r.last >= r.state.Reserved {
			if err := r.write(map[string]int{"reserved": r.last + reserveStep}); err != nil {
				return "", err
			}
			r.state.Reserved = r.last + reserveStep
		}
		if len(r.numbers) >= MostRefs {
			r.forget(func(entry Referent) bool { return entry.used <= r.clock-MostRefs/2 })
		}
		r.last++
		number, r.numbers[n.Key] = r.last, r.last
	}
	name := strings.Clone(n.Name[:min(len(n.Name), longestName+1)]) // it may be a part of a far larger buffer
	if len(name) > longestName {
		name = strings.ToValidUTF8(name[:longestName], "") + "…"
	}
	r.clock++
	r.state.Entries[number] = Referent{Key: n.Key, Window: window, Role: n.Role, Name: name, Recognised: n.Is(Recognised), used: r.clock}
	return "e" + strconv.Itoa(number), nil
}

// Of returns the ref that an element has been given, or "".
func (r *Refs) Of(key string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if number, ok := r.numbers[key]; ok {
		return "e" + strconv.Itoa(number)
	}
	return ""
}

// Look returns what a ref stands for if that is still known, and whether the ref may ever have been given.
func (r *Refs) Look(ref string) (entry Referent, known, given bool) {
	number, err := strconv.Atoi(strings.TrimPrefix(ref, "e"))
	r.mu.Lock()
	defer r.mu.Unlock()
	entry, known = r.state.Entries[number]
	return entry, known, err == nil && number >= 1 && number <= r.last
}

// Save keeps the refs of the windows that are still open, for the next process.
func (r *Refs) Save(open func(window string) bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last == 0 {
		return nil
	}
	r.forget(func(entry Referent) bool { return !open(entry.Window) })
	r.state.Reserved = r.last
	return r.write(r.state)
}

func (r *Refs) forget(match func(Referent) bool) {
	maps.DeleteFunc(r.state.Entries, func(_ int, entry Referent) bool {
		if !match(entry) {
			return false
		}
		delete(r.numbers, entry.Key)
		return true
	})
}

func (r *Refs) write(state any) error {
	if r.file == "" {
		return nil
	}
	data, _ := json.Marshal(state) // plain structs
	return paths.WriteFile(r.file, data)
}
