// Package atspi reads and works apps' controls through AT-SPI, the accessibility protocol of Linux desktops, over plain D-Bus.
package atspi
