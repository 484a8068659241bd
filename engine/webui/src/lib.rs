//! Runs an HTML page with its scripts, and paints it.
