package paths

// The local application data folder is already closed to other users.
func runtimeBase() (string, error) { return Cache("run") }
