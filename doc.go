// Package dextra lets a program see and use a desktop: its screen, pointer, keyboard, windows,
// apps and clipboard. It is the engine behind the dextra command and its MCP server.
//
// [Open] connects to a [Desktop], or starts a private one. Each [Client] of it has its own
// coordinate frame and target: positions are pixels in the last picture that the client took.
// An action waits until the app has settled, and its [Result] says what changed.
//
// A client may use only the apps that the user has granted: ahead, through [Access], or when asked, through
// [Client.RequestAccess]. On a private desktop that holds only for terminals and commands.
//
// Every error is an [*Error] with a [Code]. A refusal comes before any input is sent, and no
// failure leaves a key or a button down.
package dextra
