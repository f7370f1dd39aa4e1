// Package platform is what the engine needs from an operating system. A platform
// does as it is told and reports what is there; it knows nothing of tools or policy.
//
// Positions are in desktop units: one space across all displays, which may
// reach left of and above the origin. A unit is Display.Scale pixels.
// Every method is safe for concurrent use, except that the engine sends input
// from one goroutine at a time. Errors come from package fault.
package platform
