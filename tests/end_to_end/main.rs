//! Diorama as its users meet it: real processes, files and git. `./dev test` builds the programs and runs this.

mod layers;
mod support;
