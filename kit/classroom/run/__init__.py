"""Running students' code: processes, limits and the sandbox."""
