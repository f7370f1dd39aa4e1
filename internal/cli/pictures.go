package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dextra-mcp/dextra"
	"github.com/dextra-mcp/dextra/internal/paths"
)

// keptPictures bounds the folder that commands write pictures to. Those kept with save are elsewhere.
const keptPictures = 200

// writePictures writes images to owner-only files, and removes the oldest.
func writePictures(images []dextra.Picture) ([]string, error) {
	if len(images) == 0 {
		return nil, nil
	}
	dir, err := paths.Cache("pictures")
	if err != nil {
		return nil, err
	}
	older, _ := os.ReadDir(dir)
	for _, entry := range older[:max(0, len(older)+len(images)-keptPictures)] {
		_ = os.Remove(filepath.Join(dir, entry.Name()))
	}
	stamp := time.Now().UTC().Format("20060102-150405.000")
	var files []string
	for i, image := range images {
		file := filepath.Join(dir, fmt.Sprintf("%s-%d-%d.%s", stamp, os.Getpid(), i+1, image.Format))
		if err := os.WriteFile(file, image.Data, 0o600); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
