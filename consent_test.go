//go:build linux

package dextra

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestAskingAgainJoinsTheDialogUntilSilenceDenies(t *testing.T) {
	defer func(pending, silence time.Duration) { pendingAfter, silenceDenies = pending, silence }(pendingAfter, silenceDenies)
	pendingAfter, silenceDenies = 200*time.Millisecond, 2*time.Second
	ctx := context.Background()
	d, err := Open(ctx, Options{Desktop: "private"})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	d.session.Private = "" // somebody sits here
	c := d.NewClient(ClientOptions{})
	dialogs := func() (ids string) {
		windows, _ := c.Windows(ctx)
		for _, w := range windows {
			ids += w.ID
		}
		return ids
	}
	request := func(want Code) error {
		t.Helper()
		_, err := c.RequestAccess(ctx, AccessRequest{Clipboard: true})
		if CodeOf(err) != want {
			t.Fatalf("got %v, want %s", err, want)
		}
		return err
	}
	for range 2 {
		if _ = request(AccessPending); dialogs() != "w1" {
			t.Fatalf("the windows are %q", dialogs())
		}
	}
	if _, err := d.NewClient(ClientOptions{Label: "other"}).RequestAccess(ctx, AccessRequest{Clipboard: true}); CodeOf(err) != AccessPending || dialogs() != "w1" {
		t.Fatalf("another client got %v, and the windows are %q", err, dialogs())
	}
	for end := time.Now().Add(10 * time.Second); dialogs() != "" && time.Now().Before(end); {
		time.Sleep(20 * time.Millisecond)
	}
	time.Sleep(50 * time.Millisecond)
	// The denial came between two calls, and is not lost.
	if err := request(NotGranted); !strings.Contains(err.Error(), "did not answer") || dialogs() != "" {
		t.Fatalf("got %v, and the windows are %q", err, dialogs())
	}
	_ = request(AccessPending)
	if c.Close(); dialogs() != "" {
		t.Fatal("the dialog outlived its client")
	}
	for range 2 {
		if _, err := c.App(ctx, App{App: "mousepad"}); CodeOf(err) != AccessPending || !strings.Contains(err.Error(), "same call again") {
			t.Fatalf("opening an app got %v", err)
		}
	}
}
