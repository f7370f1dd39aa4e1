//go:build linux

package x11

import (
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// The server keeps faked keys down and keymaps altered after their client has died. So a
// process first writes what would need undoing to a property of the root window, and owns
// the selection of the same name. A property whose selection has no owner is a dead
// process's, and whoever connects next undoes it.

// journalSlots is how many Dextra processes may drive one X server at a time.
const journalSlots = 32

// journalEntry is present while anything is held, and lists what else was altered.
type journalEntry struct {
	Spares []xproto.Keycode `json:"spares,omitempty"`
	Locks  byte             `json:"locks,omitempty"`
}

func (in *input) openJournal() error {
	names := make([]string, journalSlots)
	for i := range names {
		names[i] = fmt.Sprintf("_DEXTRA_UNDO_%d", i)
	}
	slots, err := in.intern(names)
	if err != nil {
		return err
	}
	defer in.freeze()()
	owners := make([]xproto.GetSelectionOwnerCookie, len(slots))
	for i, slot := range slots {
		owners[i] = xproto.GetSelectionOwner(in.Conn, slot)
	}
	present, err := await(in.conn, xproto.ListProperties(in.Conn, in.root).Reply)
	if err != nil {
		return err
	}
	for i, slot := range slots {
		owner, err := await(in.conn, owners[i].Reply)
		if err != nil {
			return err
		}
		if owner.Owner != xproto.WindowNone {
			continue
		}
		if slices.Contains(present.Atoms, slot) {
			if err := in.undo(slot); err != nil {
				return err
			}
		}
		in.journal = slot
	}
	if in.journal == 0 {
		return fault.New(fault.TooLarge, "%d Dextra processes already drive this X server. Close one.", journalSlots)
	}
	xproto.SetSelectionOwner(in.Conn, in.self, in.journal, xproto.TimeCurrentTime)
	return nil
}

// note brings the journal up to date. Call it before altering anything, and after undoing it.
func (in *input) note() {
	k := in.keyboard
	var entry []byte
	if len(in.buttons) > 0 || len(k.held) > 0 || len(k.spares) > 0 || k.typing {
		entry, _ = json.Marshal(journalEntry{slices.Sorted(maps.Keys(k.spares)), k.unlocked})
	}
	switch {
	case string(entry) == in.noted:
	case entry == nil:
		xproto.DeleteProperty(in.Conn, in.root, in.journal)
	default:
		in.setProperty(in.root, in.journal, xproto.AtomString, entry)
	}
	in.noted = string(entry)
}

// undo lets go of every key and button, and reverts what a journal lists.
func (in *input) undo(journal xproto.Atom) error {
	var entry journalEntry
	_ = json.Unmarshal(in.property(in.root, journal).read().Value, &entry) // what is held needs no entry
	// The server drops the release of a button that is up.
	for button := byte(1); button <= buttonForward; button++ {
		in.fake(xproto.ButtonRelease, button, image.Point{})
	}
	down, err := in.keysDown()
	if err != nil {
		return err
	}
	for _, code := range down {
		in.fakeKey(code, false)
	}
	if in.hasXKB {
		if err := in.keyboard.clearSpares(entry.Spares); err != nil {
			return err
		}
		in.lockModifiers(entry.Locks, entry.Locks)
	}
	xproto.DeleteProperty(in.Conn, in.root, journal)
	return in.sync()
}
