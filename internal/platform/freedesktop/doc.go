// Package freedesktop finds, identifies and starts apps on Linux, by the
// Desktop Entry and MIME Applications specifications.
package freedesktop
