package private

import (
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/xauth"
)

//go:embed openbox.xml
var openboxConfig []byte

func (d *Desktop) startWindowManager(ctx context.Context, program string) error {
	if program == "" {
		return nil
	}
	cmd := d.command(program)
	if filepath.Base(program) == "openbox" {
		config := d.folder.file("openbox.xml")
		if err := os.WriteFile(config, openboxConfig, 0o600); err != nil {
			return err
		}
		cmd.Args = append(cmd.Args, "--sm-disable", "--config-file", config)
	} else {
		// The user's own configuration may start programs.
		cmd.Env = append(cmd.Env, "HOME="+string(d.folder), "XDG_CONFIG_HOME="+string(d.folder))
	}
	_, err := d.startServer(ctx, cmd, d.awaitManaging)
	return err
}

// awaitManaging asks for the frame extents of a window that is never shown, until there is an
// answer. A window manager announces itself well before it handles events; an answer proves that it does.
//
// The three requests are encoded here because xgb takes cookies only from this process's environment.
func (d *Desktop) awaitManaging(ctx context.Context) error {
	const createWindow, internAtom, sendEvent = 1, 16, 25
	link, err := xauth.Dial(ctx, d.info.Session.Display, d.info.Session.Authority)
	if err != nil {
		return err
	}
	defer link.Close()
	defer context.AfterFunc(ctx, func() { link.Close() })()
	setupReply, err := link.Handshake()
	if err != nil {
		return err
	}
	var setup xproto.SetupInfo
	xproto.SetupInfoRead(setupReply, &setup)
	root, window := setup.Roots[0].Root, xproto.Window(setup.ResourceIdBase)

	const atomName = "_NET_REQUEST_FRAME_EXTENTS"
	reply, err := exchange(link, request(internAtom, uint16(len(atomName)), uint16(0), []byte(atomName)), 1)
	if err != nil {
		return err
	}
	question := xproto.ClientMessageEvent{
		Format: 32, Window: window, Type: xproto.Atom(binary.LittleEndian.Uint32(reply[8:])),
		Data: xproto.ClientMessageDataUnionData32New(make([]uint32, 5)),
	}
	ask := request(sendEvent, root, uint32(xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify), question.Bytes())
	create := request(createWindow, window, root, [2]int16{}, [2]uint16{1, 1}, uint16(0), uint16(xproto.WindowClassInputOutput),
		xproto.Visualid(0), uint32(xproto.CwEventMask), uint32(xproto.EventMaskPropertyChange))
	if _, err := link.Write(create); err != nil {
		return err
	}
	go func() {
		for pause(ctx, pollInterval) == nil {
			if _, err := link.Write(ask); err != nil {
				return
			}
		}
	}()
	_, err = exchange(link, ask, xproto.PropertyNotify)
	return err
}

// request encodes a core X request whose second byte is zero.
func request(opcode byte, fields ...any) []byte {
	data := []byte{opcode, 0, 0, 0}
	for _, field := range fields {
		data, _ = binary.Append(data, binary.LittleEndian, field)
	}
	data = append(data, make([]byte, -len(data)&3)...)
	binary.LittleEndian.PutUint16(data[2:], uint16(len(data)/4))
	return data
}

// exchange sends a request and returns the next 32-byte packet of one kind: 1 for a reply, or an event's code.
func exchange(link io.ReadWriter, request []byte, kind byte) ([]byte, error) {
	packet := make([]byte, 32)
	_, err := link.Write(request)
	for err == nil && packet[0] != kind {
		if _, err = io.ReadFull(link, packet); err == nil && packet[0] == 0 {
			err = fmt.Errorf("the X server sent error %d", packet[1])
		}
	}
	return packet, err
}
