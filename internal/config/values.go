package config

import (
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dextra-mcp/dextra"
	"github.com/dextra-mcp/dextra/internal/policy"
)

func mustBe(what string) error { return fmt.Errorf("must be %s", what) }

func words(value string) []string {
	return strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func (source Source) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(source.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(source.Dir, path)
}

// parseRules does not split at spaces, which names have.
func (source Source) parseRules(value string) ([]dextra.Rule, error) {
	var rules []dextra.Rule
	for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == '\n' }) {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		// Such a rule would match nothing, and a never-allow list would then fail without a word.
		if strings.ContainsAny(item, `"[]“”*`) || item[0] == '\'' {
			return nil, mustBe("names or paths separated by commas, without quotes, brackets or wildcards")
		}
		rule, err := policy.ParseRule(item)
		if err != nil {
			return nil, err
		}
		if strings.ContainsRune(filepath.ToSlash(rule.App), '/') {
			rule.App = source.resolve(rule.App)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, mustBe("true or false")
}

func parseColor(value string) (color.RGBA, error) {
	if value == "" {
		return color.RGBA{}, nil
	}
	digits := strings.TrimPrefix(value, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != 3 {
		return color.RGBA{}, mustBe("a colour such as #ff8800")
	}
	return color.RGBA{channels[0], channels[1], channels[2], 0xff}, nil
}

func parseShare(value string) (float64, error) {
	number, isPercent := strings.CutSuffix(value, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercent {
		share /= 100
	}
	if err == nil && share > 0 && share <= 1 {
		return share, nil
	}
	return 0, mustBe("above 0 and at most 1, such as 0.6 or 60%")
}

func parsePixels(value string, most int) (int, error) {
	count, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(value, "px")))
	if err != nil || count < 1 || count > most {
		return 0, mustBe(fmt.Sprintf("a whole number from 1 to %d", most))
	}
	return count, nil
}

// ParseSize reads a size such as 1366x768.
func ParseSize(value string) (image.Point, error) {
	const least = 64
	var size image.Point
	if match := regexp.MustCompile(`^\s*(\d+)\s*[xX×*]\s*(\d+)\s*$`).FindStringSubmatch(value); match != nil {
		size.X, _ = strconv.Atoi(match[1])
		size.Y, _ = strconv.Atoi(match[2])
	}
	if min(size.X, size.Y) < least || max(size.X, size.Y) > dextra.MaxPictureSide {
		return size, mustBe(fmt.Sprintf("a size such as 1366x768, with sides from %d to %d", least, dextra.MaxPictureSide))
	}
	return size, nil
}
