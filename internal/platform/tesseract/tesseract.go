// Package tesseract recognises text with the tesseract program.
package tesseract

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"github.com/dextra-mcp/dextra/internal/fault"
	"github.com/dextra-mcp/dextra/internal/picture"
	"github.com/dextra-mcp/dextra/internal/platform"
)

const (
	timeLimit = 20 * time.Second
	// mostPixels bounds an enlarged picture, and with it the time.
	mostPixels = 9_000_000
	// margin is added round the enlarged picture, since words that touch its edge are lost.
	margin = 24
	// leastConfidence, of 100, drops what it reads into icons and borders.
	leastConfidence = 25
	fix             = "Install tesseract with its English data (tesseract-ocr on Debian)."
)

// Recogniser is platform.Recogniser.
type Recogniser struct{ find func() string }

// New takes a function that returns the program's path, or "". It is asked each time, so that installing needs no restart.
func New(find func() string) *Recogniser { return &Recogniser{find} }

// Choice says whether the program is there.
func (r *Recogniser) Choice() platform.Choice {
	if r.find() == "" {
		return platform.Choice{Ability: platform.CanRecognise, Reason: "tesseract is not installed", Fix: fix}
	}
	return platform.Choice{Ability: platform.CanRecognise, Backend: "tesseract", Reason: "it is installed"}
}

// Recognise implements platform.Recogniser.
func (r *Recogniser) Recognise(ctx context.Context, pixels *picture.Frame) ([][]platform.Word, error) {
	program := r.find()
	if program == "" {
		return nil, fault.New(fault.BackendMissing, "text cannot be recognised. %s", fix)
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	page, scale := prepare(pixels)
	// Mode 6 takes the picture as lines of text, without a search for columns, which loses lone words.
	cmd := exec.CommandContext(limited, program, "stdin", "stdout", "--psm", "6", "--dpi", strconv.Itoa(96*scale), "-c", "tessedit_create_tsv=1")
	var complaints strings.Builder
	// Its threads only wait for each other.
	cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = append(cmd.Environ(), "OMP_THREAD_LIMIT=1"), bytes.NewReader(page), &complaints, time.Second
	table, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fault.New(fault.Timeout, "recognising the text took over %v. Make the window smaller, or take a screenshot.", timeLimit)
	case err != nil:
		return nil, fault.New(fault.BackendMissing, "tesseract failed with %v, saying %.200q. %s", err, strings.TrimSpace(complaints.String()), fix)
	}
	return parse(string(table), scale, pixels.Rect), nil
}

// prepare returns a PGM file of dark text on light, enlarged: the models were trained on print, and misread a screen's small letters.
func prepare(pixels *picture.Frame) (page []byte, scale int) {
	grey := pixels.Grey()
	total := 0
	for _, shade := range grey.Pix {
		total += int(shade)
	}
	if total < 128*len(grey.Pix) {
		for i := range grey.Pix {
			grey.Pix[i] ^= 0xff
		}
	}
	eraseCursors(grey)
	for scale = 3; scale > 1 && len(grey.Pix)*scale*scale > mostPixels; {
		scale--
	}
	inner := image.Rectangle{Max: grey.Rect.Max.Mul(scale)}
	large := image.NewRGBA(inner.Inset(-margin))
	draw.Draw(large, large.Rect, image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(large, inner, grey, grey.Rect, draw.Src, nil)
	page = fmt.Appendf(make([]byte, 0, 32+len(large.Pix)/4), "P5\n%d %d\n255\n", large.Rect.Dx(), large.Rect.Dy())
	for i := 0; i < len(large.Pix); i += 4 {
		page = append(page, large.Pix[i])
	}
	return page, scale
}

// parse reads the program's table: level, page, block, paragraph, line, word, left, top, width, height, confidence, text.
func parse(table string, scale int, area image.Rectangle) [][]platform.Word {
	var lines [][]platform.Word
	var last string
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(cells) != 12 || strings.TrimSpace(cells[11]) == "" {
			continue
		}
		var box [4]int
		for i := range box {
			box[i], _ = strconv.Atoi(cells[6+i])
		}
		box[0], box[1] = box[0]-margin, box[1]-margin
		bounds := image.Rect(box[0]/scale, box[1]/scale, (box[0]+box[2]+scale-1)/scale, (box[1]+box[3]+scale-1)/scale).Add(area.Min).Intersect(area)
		if confidence, err := strconv.ParseFloat(cells[10], 64); err != nil || bounds.Empty() || confidence < leastConfidence && len(cells[11]) < 4 {
			continue
		}
		if line := strings.Join(cells[2:5], " "); line != last {
			lines, last = append(lines, nil), line
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], platform.Word{Text: strings.TrimSpace(cells[11]), Bounds: bounds})
	}
	return lines
}
