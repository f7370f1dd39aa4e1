package tree

import "slices"

// Role is an ARIA role, or "text" for a label.
type Role string

// The roles that the engine treats in a way of their own.
const (
	Generic          Role = "generic"
	Group            Role = "group"
	Text             Role = "text"
	Paragraph        Role = "paragraph"
	Heading          Role = "heading"
	Image            Role = "img"
	Figure           Role = "figure" // a canvas: what it shows is only in its pixels
	Document         Role = "document"
	Dialog           Role = "dialog"
	Alert            Role = "alert"
	Status           Role = "status"
	ProgressBar      Role = "progressbar"
	Timer            Role = "timer"
	Button           Role = "button"
	Link             Role = "link"
	CheckBox         Role = "checkbox"
	Switch           Role = "switch"
	Radio            Role = "radio"
	TextBox          Role = "textbox"
	ComboBox         Role = "combobox"
	SpinButton       Role = "spinbutton"
	Slider           Role = "slider"
	Menu             Role = "menu"
	MenuBar          Role = "menubar"
	MenuItem         Role = "menuitem"
	MenuItemCheckBox Role = "menuitemcheckbox"
	MenuItemRadio    Role = "menuitemradio"
	Tab              Role = "tab"
	TabList          Role = "tablist"
	ToolBar          Role = "toolbar"
	List             Role = "list"
	ListItem         Role = "listitem"
	ListBox          Role = "listbox"
	Option           Role = "option"
	Table            Role = "table"
	Tree             Role = "tree"
	TreeGrid         Role = "treegrid"
	TreeItem         Role = "treeitem"
	Row              Role = "row"
	Cell             Role = "cell"
	ColumnHeader     Role = "columnheader"
	RowHeader        Role = "rowheader"
	ScrollBar        Role = "scrollbar"
	Separator        Role = "separator"
)

// kind is what roles have in common.
type kind uint8

const (
	control   kind = 1 << iota // a person operates it
	labelled                   // the text inside it is its name
	wrapper                    // worth a line only if it has a name
	container                  // worth a line if something inside it is
	item                       // one of many alike, and worth a line only if it holds something
	omitted
)

var kinds = map[Role]kind{
	Generic: wrapper, Group: wrapper, Text: wrapper, Paragraph: wrapper | labelled, Heading: wrapper | labelled, Image: wrapper,
	MenuBar: wrapper, TabList: wrapper, ToolBar: wrapper, Timer: wrapper,
	Figure: 0, ProgressBar: 0, Document: container, Dialog: container, Alert: container, Status: container,
	List: container, ListBox: container, Table: container, Tree: container, TreeGrid: container, Row: container,
	Button: control | labelled, Link: control | labelled, CheckBox: control | labelled, Switch: control, Radio: control | labelled,
	TextBox: control, ComboBox: control, SpinButton: control, Slider: control, Tab: control,
	Menu: control | wrapper, MenuItem: control | labelled, MenuItemCheckBox: control | labelled, MenuItemRadio: control | labelled,
	ListItem: labelled | item, Option: control | labelled | item, TreeItem: control | labelled | item, Cell: control | labelled | item,
	ColumnHeader: control | labelled | item, RowHeader: labelled | item,
	ScrollBar: omitted, Separator: omitted,
}

func (r Role) is(k kind) bool { return kinds[r]&k != 0 }

// Known reports whether a word is a role.
func (r Role) Known() bool {
	_, ok := kinds[r]
	return ok
}

// IsControl reports whether people operate elements of the role.
func (r Role) IsControl() bool { return r.is(control) }

// IsItem reports whether the role is that of a list's or a table's members.
func (r Role) IsItem() bool { return r.is(item) || r == Row }

// TakesKeys reports whether typing can mean something to an element that is no field: a search in a list, or anything on a canvas.
func (r Role) TakesKeys() bool {
	return r.is(container|item) || r == TextBox || r == ComboBox || r == Figure || r == Group
}

// IsMenuItem reports whether the role is one of the kinds of menu item.
func (r Role) IsMenuItem() bool { return r == MenuItem || r == MenuItemCheckBox || r == MenuItemRadio }

// RoleNames lists the roles that an observation can hold.
func RoleNames() []string {
	var names []string
	for role := range kinds {
		if !role.is(omitted) && role != Generic {
			names = append(names, string(role))
		}
	}
	slices.Sort(names)
	return names
}
