"""What each command shows on a terminal: a `view` function per command."""
