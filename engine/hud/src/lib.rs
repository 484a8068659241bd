//! Lays out native widgets, sends them input, and hands them over as quads.
