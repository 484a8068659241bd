//! Diorama as its users meet it: real processes, files and git. `./dev test` builds the programs and runs this.

mod arranging;
mod assets;
mod bad_input;
mod checking;
mod command_line;
mod crashes;
mod editing_scripts;
mod flat;
mod git;
mod gui;
mod history;
mod layers;
mod level;
mod looks;
mod mcp;
mod playing;
mod prefabs;
mod protocol;
mod recovery;
mod reference;
mod saving;
mod sequences;
mod settings;
mod support;
mod tree;
mod whole_path;
