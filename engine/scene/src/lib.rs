//! The object tree, its components, edits and text format
