//go:build linux

package x11

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/record"
	"github.com/jezek/xgb/xproto"

	"github.com/dextra-mcp/dextra/internal/xauth"
)

// From recordproto.h and recordconst.h.
const (
	recordEnableContext = 5
	recordFromServer    = 0
	recordStartOfData   = 4
)

// keyEvent is a key that went down or came up, on any keyboard.
type keyEvent struct {
	code xproto.Keycode
	down bool
	time xproto.Timestamp
}

// recordKeys calls handle with every key event, whoever has grabbed the keyboard, until the connection ends.
// The server answers one request again and again, which xgb cannot take, so this has a connection of its own.
func (c *conn) recordKeys(ctx context.Context, handle func(keyEvent)) error {
	id := record.Context(c.newID())
	wanted := []record.Range{{DeviceEvents: record.Range8{First: xproto.KeyPress, Last: xproto.KeyRelease}}}
	if err := c.check(record.CreateContextChecked(c.Conn, id, 0, 1, 1, []record.ClientSpec{record.CsAllClients}, wanted).Check); err != nil {
		return err
	}
	link, err := xauth.Dial(ctx, c.display, c.authority)
	if err != nil {
		return err
	}
	stream, err := enableRecording(link, c.extensions[extRecord].MajorOpcode, id)
	if err != nil {
		link.Close()
		return err
	}
	go func() {
		<-c.ended
		link.Close()
	}()
	go func() {
		for {
			category, data, err := readRecording(stream)
			if err != nil {
				return
			}
			for ; category == recordFromServer && len(data) >= 32; data = data[32:] {
				handle(keyEvent{xproto.Keycode(data[1]), data[0] == xproto.KeyPress, xproto.Timestamp(xgb.Get32(data[4:]))})
			}
		}
	}()
	return nil
}

var errNotRecording = errors.New("the X server refused to report key presses")

func enableRecording(link *xauth.Link, opcode byte, id record.Context) (io.Reader, error) {
	_ = link.SetDeadline(time.Now().Add(serverLimit))
	defer link.SetDeadline(time.Time{}) //nolint:errcheck // the next read reports a dead connection
	if _, err := link.Handshake(); err != nil {
		return nil, errors.Join(errNotRecording, err)
	}
	stream := bufio.NewReader(link)
	request := []byte{opcode, recordEnableContext, 2, 0, 0, 0, 0, 0}
	xgb.Put32(request[4:], uint32(id))
	if _, err := link.Write(request); err != nil {
		return nil, err
	}
	if category, _, err := readRecording(stream); err != nil || category != recordStartOfData {
		return nil, errors.Join(errNotRecording, err)
	}
	return stream, nil
}

// readRecording returns the next reply. It skips the events that every client gets, such as MappingNotify.
func readRecording(stream io.Reader) (category byte, data []byte, err error) {
	const isError, isReply = 0, 1
	for header := make([]byte, 32); ; {
		if _, err := io.ReadFull(stream, header); err != nil {
			return 0, nil, err
		}
		switch header[0] {
		case isError:
			return 0, nil, errNotRecording
		case isReply:
			// The buffer grows with what arrives, not with what the header claims.
			var body bytes.Buffer
			_, err = io.CopyN(&body, stream, 4*int64(xgb.Get32(header[4:])))
			return header[1], body.Bytes(), err
		}
	}
}
