//! The Diorama editor and its command line.

pub mod cli;
mod window;
