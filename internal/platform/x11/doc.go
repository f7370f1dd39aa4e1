// Package x11 drives an X server over its wire protocol, with no C library.
package x11
