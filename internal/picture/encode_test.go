package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	_ "image/png"
	"math/rand/v2"
	"sync"
	"testing"
)

func mustEncode(t testing.TB, e *Encoder, src *Frame, o Options) Encoded {
	t.Helper()
	got, err := e.Encode(src, o)
	if err != nil {
		t.Fatalf("encode %v with %+v: %v", src.Rect, o, err)
	}
	return got
}

func decode(t *testing.T, e Encoded) *Frame {
	t.Helper()
	m, format, err := image.Decode(bytes.NewReader(e.Data))
	if err != nil {
		t.Fatalf("decode %s of %v: %v", e.Format, e.Size, err)
	}
	if "image/"+format != e.Format.MIME() || m.Bounds().Size() != e.Size {
		t.Fatalf("%s of %v decodes as %s of %v", e.Format, e.Size, format, m.Bounds())
	}
	f := NewFrame(m.Bounds())
	eachPixel(f.Rect, func(x, y int) {
		c := color.RGBAModel.Convert(m.At(x, y)).(color.RGBA)
		copy(f.row(y)[4*x:], []byte{c.B, c.G, c.R})
	})
	return f
}

func TestPNGIsExact(t *testing.T) {
	r := seeded(5)
	var e Encoder
	for range 100 {
		src := mixedFrame(r, image.Pt(1+r.IntN(300), 1+r.IntN(150)))
		if r.IntN(3) == 0 {
			paintPhoto(r, src)
		}
		size := image.Pt(1+r.IntN(300), 1+r.IntN(150))
		requireSameColours(t, decode(t, mustEncode(t, &e, src, Options{Size: size, Format: PNG})), Scale(src, size))

		whole := decode(t, mustEncode(t, &e, src, Options{Format: PNG}))
		whole.Rect = whole.Rect.Add(src.Rect.Min)
		requireSameColours(t, whole, src)
	}
}

func TestJPEGIsClose(t *testing.T) {
	r := seeded(6)
	var e Encoder
	for _, size := range []image.Point{{1, 1}, {15, 33}, {16, 32}, {17, 64}, {201, 97}, {90, 700}} {
		src := awkwardFrame(r, size.Mul(3).Div(2))
		paintPhoto(r, src)
		got, want := decode(t, mustEncode(t, &e, src, Options{Size: size, Format: JPEG})), Scale(src, size)
		eachPixel(want.Rect, func(x, y int) {
			if d := distance([3]byte(got.row(y)[4*x:]), [3]byte(want.row(y)[4*x:])); d > 36 {
				t.Fatalf("%v: pixel %d,%d is off by %d", size, x, y, d)
			}
		})
	}
}

func TestJPEGKeepsSaturatedColours(t *testing.T) {
	f := NewFrame(image.Rect(0, 0, 20, 20))
	for i := range byte(8) {
		f.Fill(f.Rect, color.RGBA{R: -(i & 1), G: -(i >> 1 & 1), B: -(i >> 2)})
		got := decode(t, mustEncode(t, new(Encoder), f, Options{Format: JPEG}))
		if d := distance([3]byte(got.Pix), [3]byte(f.Pix)); d > 6 {
			t.Errorf("%v became %v", colourAt(f, 0, 0), colourAt(got, 0, 0))
		}
	}
}

func TestReuseGivesTheSameFileAsAFreshEncoder(t *testing.T) {
	r := seeded(7)
	var (
		e              Encoder
		src            *Frame
		o              Options
		last, lastCopy []byte
	)
	for step := range 400 {
		if step%40 == 0 {
			src = mixedFrame(r, image.Pt(100+r.IntN(100), 100+r.IntN(200)))
		}
		if step%20 == 0 {
			o.Size = image.Pt(10+r.IntN(250), 10+r.IntN(350))
		}
		if r.IntN(5) == 0 {
			o.Format, o.MaxBytes = []Format{Auto, PNG, JPEG}[r.IntN(3)], r.IntN(2)*8000
		}
		src.Fill(randomRect(r, src.Rect, 1+r.IntN(2)*30), randomColour(r))
		got, err := e.Encode(src, o)

		other := src.Clone()
		scrambleUnused(r, other)
		want, wantErr := new(Encoder).Encode(other, o)
		if !errors.Is(err, wantErr) || !bytes.Equal(got.Data, want.Data) {
			t.Fatalf("step %d with %+v: %d bytes, %v; fresh: %d bytes, %v", step, o, len(got.Data), err, len(want.Data), wantErr)
		}
		if !bytes.Equal(last, lastCopy) {
			t.Fatalf("step %d overwrote the previous result", step)
		}
		last, lastCopy = got.Data, want.Data
	}
}

func TestEveryChangedRowIsNoticed(t *testing.T) {
	src, o := NewFrame(image.Rect(0, 0, 9, 190)), Options{Size: image.Pt(7, 135), Format: PNG}
	var e Encoder
	for y := range src.Rect.Dy() {
		src.Fill(image.Rect(8, y, 9, y+1), color.RGBA{G: 0xff})
		requireSameColours(t, decode(t, mustEncode(t, &e, src, o)), Scale(src, o.Size))
	}
}

func TestEncodersWorkSideBySide(t *testing.T) {
	src, o := painted(400, 300, paintInterface), Options{Size: image.Pt(300, 225)}
	want := mustEncode(t, new(Encoder), src, o)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if got, err := new(Encoder).Encode(src, o); err != nil || !bytes.Equal(got.Data, want.Data) {
				t.Errorf("got %d bytes, %v; want %d", len(got.Data), err, len(want.Data))
			}
		})
	}
	wg.Wait()
}

func TestAutoChoosesByContent(t *testing.T) {
	withPhoto := func(at image.Rectangle) func(*rand.Rand, *Frame) {
		return func(r *rand.Rand, f *Frame) {
			paintInterface(r, f)
			paintPhoto(r, f.Sub(at))
		}
	}
	gradient := func(_ *rand.Rand, f *Frame) {
		for x := range f.Rect.Dx() {
			f.Fill(image.Rect(x, 0, x+1, f.Rect.Dy()), color.RGBA{R: byte(x), B: byte(x / 4)})
		}
	}
	for name, c := range map[string]struct {
		paint func(*rand.Rand, *Frame)
		want  Format
	}{
		"interface":   {paintInterface, PNG},
		"gradient":    {gradient, PNG},
		"small photo": {withPhoto(image.Rect(100, 100, 400, 300)), PNG},
		"large photo": {withPhoto(image.Rect(100, 100, 800, 500)), JPEG},
		"noise":       {paintNoise, JPEG},
	} {
		if got := mustEncode(t, new(Encoder), painted(960, 540, c.paint), Options{Format: Auto}); got.Format != c.want {
			t.Errorf("%s: got %s, want %s", name, got.Format, c.want)
		}
	}
}

func TestMaxBytes(t *testing.T) {
	var e Encoder
	noise, ui := painted(1366, 768, paintNoise), painted(640, 480, paintInterface)
	asPNG := len(mustEncode(t, &e, ui, Options{}).Data)
	for _, c := range []struct {
		src  *Frame
		o    Options
		want Format // none if it cannot fit
	}{
		{noise, Options{Format: Auto, MaxBytes: 700_000}, JPEG},
		{noise, Options{Format: JPEG, MaxBytes: 300_000}, JPEG},
		{noise, Options{Format: PNG, MaxBytes: 700_000}, ""},
		{ui, Options{Format: Auto, MaxBytes: asPNG}, PNG},
		{ui, Options{Format: Auto, MaxBytes: asPNG - 1}, JPEG},
		{ui, Options{Format: Auto, MaxBytes: 500}, ""},
	} {
		got, err := e.Encode(c.src, c.o)
		if got.Format != c.want || len(got.Data) > c.o.MaxBytes || errors.Is(err, ErrTooLarge) != (c.want == "") {
			t.Errorf("%+v: got %d bytes of %q, %v; want %q", c.o, len(got.Data), got.Format, err, c.want)
		} else if err == nil && decode(t, got).Rect != c.src.Rect {
			t.Errorf("%+v: size changed to %v", c.o, got.Size)
		}
	}
}

func TestTooTallForJPEG(t *testing.T) {
	src := painted(2, jpegMaxSide+1, paintNoise)
	if _, err := new(Encoder).Encode(src, Options{Format: JPEG}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("JPEG: got %v, want ErrTooLarge", err)
	}
	requireSameColours(t, decode(t, mustEncode(t, new(Encoder), src, Options{})), src)
}

func TestEncodeRefusesNonsense(t *testing.T) {
	var e Encoder
	if _, err := e.Encode(&Frame{}, Options{}); err == nil {
		t.Error("an empty frame was encoded")
	}
	if _, err := e.Encode(NewFrame(image.Rect(0, 0, 1, 1)), Options{Format: "gif"}); err == nil {
		t.Error("an unknown format was accepted")
	}
}
