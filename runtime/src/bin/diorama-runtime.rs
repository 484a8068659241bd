//! The runtime that plays any game.

fn main() -> std::process::ExitCode {
    diorama_runtime::main(Some(diorama_webui::open))
}
