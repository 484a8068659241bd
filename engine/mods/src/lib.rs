//! Reads mods' manifests and packages, and orders them for loading.
