package testbed

import (
	"os"
	"testing"
)

// Golden checks that a file holds the text that the code now gives. With DEXTRA_UPDATE set it writes the file.
func Golden(t *testing.T, path, text string) {
	t.Helper()
	if os.Getenv("DEXTRA_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || string(saved) != text {
		t.Errorf("%s is out of date. Run `make generate`, and read the difference.", path)
	}
}
