package private

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/dextra-mcp/dextra/internal/paths"
	"github.com/dextra-mcp/dextra/internal/session"
	"github.com/dextra-mcp/dextra/internal/xauth"
)

// Display numbers are drawn at random, far above those of logins, ssh and xvfb-run.
// Left to choose, Xvfb would take :0, and replace the socket of a server that runs
// in another network namespace, as the host's does in a container.
const (
	firstDisplay    = 1000
	displayCount    = 9000
	displayAttempts = 3
)

// startXServer tries again if Xvfb exits: of two servers that drew the same number, only one can bind its socket.
func (d *Desktop) startXServer(ctx context.Context, program string) (err error) {
	for range displayAttempts {
		if err = d.startXServerAt(ctx, program, unusedDisplay()); err == nil || ctx.Err() != nil {
			break
		}
	}
	return err
}

func unusedDisplay() xauth.Display {
	for {
		display := xauth.Display{Number: firstDisplay + mathrand.IntN(displayCount)}
		_, socketErr := os.Lstat(display.Socket())
		_, lockErr := os.Lstat(fmt.Sprintf("/tmp/.X%d-lock", display.Number))
		if socketErr != nil && lockErr != nil {
			return display
		}
	}
}

func (d *Desktop) startXServerAt(ctx context.Context, program string, display xauth.Display) error {
	secret := make([]byte, 16)
	rand.Read(secret)
	cookie := xauth.Entry{Family: xauth.FamilyWild, Number: strconv.Itoa(display.Number), Protocol: xauth.MagicCookie, Secret: string(secret)}
	s := &d.info.Session
	s.Display, s.Authority = display.String(), d.folder.file("Xauthority")
	s.Vars = desktopVars(s.Display, s.Authority, d.folder)
	if err := paths.WriteFile(s.Authority, xauth.Marshal(cookie)); err != nil {
		return err
	}
	screen := fmt.Sprintf("%dx%dx24", d.info.Size.X, d.info.Size.Y)
	// "-s 0" keeps the screen saver from blanking an idle desktop.
	err := d.startVitalServer(ctx, d.command(program, s.Display, "-auth", s.Authority, "-nolisten", "tcp", "-noreset",
		"-screen", "0", screen, "-dpi", "96", "-s", "0", "-displayfd", "3"))
	if err != nil {
		return err
	}
	if s.Key, err = session.KeyOf(ctx, s.Display); err != nil {
		return err
	}
	return os.Symlink(display.Socket(), d.folder.socketLink())
}

func refusesConnections(socket string) bool {
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err == nil {
		conn.Close()
	}
	return errors.Is(err, syscall.ECONNREFUSED)
}
