//go:build linux

package freedesktop

import (
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dextra-mcp/dextra/internal/fault"
)

// splitExec undoes the quoting of an Exec value. Like the desktops' own launchers, it also
// takes single quotes and backslashes outside quotes, which the specification only reserves.
func splitExec(exec string) ([]string, error) {
	var words []string
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(exec); i++ {
		c := exec[i]
		switch {
		case c == '\\' && i+1 < len(exec) && (quote == 0 || quote == '"' && strings.IndexByte("\"`$\\", exec[i+1]) >= 0):
			i++
			word, inWord = append(word, exec[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if inWord {
				words = append(words, string(word))
			}
			word, inWord = word[:0], false
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	if quote != 0 {
		return nil, errors.New("has a quote that is never closed")
	}
	if len(words) == 0 || words[0] == "" || words[0][0] == '%' {
		return nil, errors.New("names no program")
	}
	return words, nil
}

var (
	// fieldCode includes the deprecated codes, which expand to nothing. Any other % is text, as in a URL.
	fieldCode = regexp.MustCompile(`%[fFuUick%dDnNvm]`)
	urlScheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	// shellInert matches text that means the same to a shell in any kind of quotes, or none.
	shellInert = regexp.MustCompile(`^[\pL\pN_./:@%+=,-]*$`)
)

// command returns the command line that opens args with the entry's app.
func (e *entry) command(args []string) ([]string, error) {
	words, err := splitExec(e.exec)
	if err != nil {
		return nil, fault.New(fault.LaunchFailed, "the Exec line of %s %v. Correct that file, or open the program by its path.", e.path, err)
	}
	var command []string
	for _, word := range words {
		code := fileCode(word)
		if code == "%f" || code == "%F" {
			args = localPaths(args)
		}
		if code != "" && (word != code || code == "%f" || code == "%u") && countFiles(args) > 1 {
			return nil, fault.New(fault.InvalidArgument,
				"%s takes one file or URL at a time. Open it once for each.", e.name)
		}
		switch {
		case word == "%i":
			if e.icon != "" {
				command = append(command, "--icon", e.icon)
			}
		case code != "" && word == code:
			command, args = appendArgs(command, args), nil
		default:
			file := ""
			if i := slices.IndexFunc(args, isFile); code != "" && i >= 0 {
				file, args = args[i], slices.Concat(args[:i], args[i+1:])
			}
			// A code among other text, as in sh -c "view %f", would let a file's name run as a command.
			if strings.ContainsAny(word, " \t\n;|&$`") && !shellInert.MatchString(file) {
				return nil, fault.New(fault.InvalidArgument,
					"%s puts the file's name inside a script, where %q is not safe. Open the program by its path, or rename the file.", e.path, file)
			}
			if expanded := e.expand(word, file); expanded != "" || word == "" {
				command = append(command, expanded)
			}
		}
	}
	return append(command, args...), nil
}

// fileCode returns the code for files or URLs that word holds, or "".
func fileCode(word string) string {
	for _, code := range fieldCode.FindAllString(word, -1) {
		if strings.ContainsAny(code, "fFuU") {
			return code
		}
	}
	return ""
}

func (e *entry) expand(word, file string) string {
	values := map[string]string{"%%": "%", "%c": e.name, "%k": e.path, "%f": file, "%F": file, "%u": file, "%U": file}
	return fieldCode.ReplaceAllStringFunc(word, func(code string) string { return values[code] })
}

// appendArgs keeps leading options in front of a word that says only files follow: "--", or Flatpak's "@@".
func appendArgs(command, args []string) []string {
	last := len(command) - 1
	if !slices.Contains([]string{"--", "@@", "@@u"}, command[last]) {
		return append(command, args...)
	}
	firstFile := slices.IndexFunc(args, isFile)
	if firstFile < 0 {
		firstFile = len(args)
	}
	return slices.Concat(command[:last], args[:firstFile], command[last:], args[firstFile:])
}

func isFile(arg string) bool { return filepath.IsAbs(arg) || urlScheme.MatchString(arg) }

func countFiles(args []string) int {
	count := 0
	for i, arg := range args {
		// What follows an option may be its value, as in --profile DIR.
		if isFile(arg) && (i == 0 || isFile(args[i-1]) || strings.Contains(args[i-1], "=")) {
			count++
		}
	}
	return count
}

func localPaths(args []string) []string {
	converted := make([]string, len(args))
	for i, arg := range args {
		converted[i] = localPath(arg)
	}
	return converted
}

// localPath turns a file: URL on this machine into a path, and leaves all else as it is.
func localPath(arg string) string {
	if u, err := url.Parse(arg); err == nil && u.Scheme == "file" && (u.Host == "" || u.Host == "localhost") && u.Path != "" {
		return u.Path
	}
	return arg
}
