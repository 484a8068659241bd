//! The socket through which other programs reach an open editor.
//!
//! It lives in a private folder with a short path, since a socket's path has room for only about 100 bytes.
//! `.diorama/socket` in the project says where.

mod client;
mod errand;
mod server;

#[cfg(unix)]
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;

pub use client::Client;
use diorama_project::Project;
pub use server::{Connection, Server, Subscriber};
#[cfg(windows)]
use uds_windows::{UnixListener, UnixStream};

fn address_file(project: &Project) -> PathBuf {
    project.local_folder().join("socket")
}
