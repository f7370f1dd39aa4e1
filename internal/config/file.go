package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dextra-mcp/dextra/internal/fault"
)

const maxFileBytes = 1 << 20

// readFile returns each key's value as a flag would give it.
func readFile(path string, mustExist bool) (map[string]string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && !mustExist {
		return nil, nil
	} else if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the config file cannot be read: %v.", err)
	}
	defer file.Close()
	values, err := parse(file)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%s: %v.", path, err)
	}
	return values, nil
}

func parse(source io.Reader) (map[string]string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d bytes", maxFileBytes)
	}
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		if where, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := where.Position()
			return nil, fmt.Errorf("line %d, column %d: %w", line, column, err)
		}
		return nil, err
	}
	var keys []string
	for _, s := range Settings() {
		keys = append(keys, s.Key())
	}
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := strings.ReplaceAll(name, "-", "_")
		if _, twice := values[key]; twice {
			return nil, fmt.Errorf("the key %s is there twice", key)
		}
		if !slices.Contains(keys, key) {
			return nil, fmt.Errorf("the key %.40q is unknown. The keys are %s", name, strings.Join(keys, ", "))
		}
		switch value := table[name].(type) {
		case map[string]any:
			return nil, fmt.Errorf("%s is a table, and must be a value", key)
		case []any:
			items := make([]string, len(value))
			for i, item := range value {
				items[i] = fmt.Sprint(item)
			}
			values[key] = strings.Join(items, ",")
		default:
			values[key] = fmt.Sprint(value)
		}
	}
	return values, nil
}
