package tools

import (
	"reflect"
	"strconv"
	"strings"
)

// The JSON types of parameters.
const (
	String  = "string"
	Integer = "integer"
	Boolean = "boolean"
	Array   = "array"
	Object  = "object"
)

// Param is one parameter, as a field's tags declare it:
//
//	arg      its name, then any of: required, positional (on the command line), positive
//	help     its description
//	enum     its values, separated by spaces
//	default  what leaving it out means; the engine applies it
//	join     for a string, the separator with which an array given for it is joined
type Param struct {
	Name, Help, Type, Default      string
	Enum                           []string
	Required, Positional, Positive bool
	// Items describes an array's objects. Without it they are strings.
	Items []Param

	join  string
	index []int
}

func paramsOf(args reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(args) {
		if field.Anonymous {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("arg"), ",")
		p := Param{
			Name: name, Help: field.Tag.Get("help"), Default: field.Tag.Get("default"), Enum: strings.Fields(field.Tag.Get("enum")),
			Required: strings.Contains(options, "required"), Positional: strings.Contains(options, "positional"),
			Positive: strings.Contains(options, "positive"), join: field.Tag.Get("join"), index: field.Index,
		}
		kind := field.Type
		if kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
		switch kind.Kind() {
		case reflect.String:
			p.Type = String
		case reflect.Int:
			p.Type = Integer
		case reflect.Bool:
			p.Type = Boolean
		case reflect.Map:
			p.Type = Object
		case reflect.Slice:
			if p.Type = Array; kind.Elem().Kind() == reflect.Struct {
				p.Items = paramsOf(kind.Elem())
			}
		}
		params = append(params, p)
	}
	return params
}

// Schema is the small part of JSON Schema that every client accepts.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Default     any                `json:"default,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

// Schema returns the tool's input schema.
func (t *Tool) Schema() *Schema { return objectSchema(t.Params) }

func objectSchema(params []Param) *Schema {
	object := &Schema{Type: Object, Properties: map[string]*Schema{}}
	for _, p := range params {
		property := &Schema{Type: p.Type, Description: p.Help, Enum: p.Enum}
		switch {
		case p.Items != nil:
			property.Items = objectSchema(p.Items)
		case p.Type == Array:
			property.Items = &Schema{Type: String}
		case p.Default == "":
		case p.Type == Integer:
			property.Default, _ = strconv.Atoi(p.Default)
		default:
			property.Default = p.Default
		}
		if object.Properties[p.Name] = property; p.Required {
			object.Required = append(object.Required, p.Name)
		}
	}
	return object
}
