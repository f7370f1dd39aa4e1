// Command demo works a real editor through MCP, as an agent would, and checks the file that it saves.
// Run it on a desktop of its own: dextra desktop run -- demo PATH-TO-DEXTRA PICTURE.png
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const text = "Hello from Dextra.\nGrüße, Привет, Καλημέρα: typed with real keys."

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: demo PATH-TO-DEXTRA PICTURE.png")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("The demo failed: ", err)
	}
}

func run(dextra, picturePath string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	dir, err := os.MkdirTemp("", "dextra-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "hello.txt")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		return err
	}

	server := &mcp.CommandTransport{Command: exec.Command(dextra, "mcp", "--access", "all")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "demo"}, nil).Connect(ctx, server, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	type args = map[string]any
	var result *mcp.CallToolResult
	for _, call := range []mcp.CallToolParams{
		{Name: "app", Arguments: args{"app": "mousepad", "args": []string{file}}},
		{Name: "type", Arguments: args{"text": text}},
		{Name: "click", Arguments: args{"element": `menuitem "Save"`}},
		{Name: "screenshot", Arguments: args{"format": "png"}},
	} {
		start := time.Now()
		if result, err = session.CallTool(ctx, &call); err != nil {
			return err
		}
		reply := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return errors.New(reply)
		}
		fmt.Printf("> %s (%d ms)\n%s\n\n", call.Name, time.Since(start).Milliseconds(), reply)
	}

	saved, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if strings.TrimSuffix(string(saved), "\n") != text {
		return fmt.Errorf("the editor saved %q", saved)
	}
	if err := os.WriteFile(picturePath, result.Content[1].(*mcp.ImageContent).Data, 0o600); err != nil {
		return err
	}
	fmt.Printf("The saved file holds exactly what was typed.\nScreenshot: %s\n", picturePath)
	return nil
}
