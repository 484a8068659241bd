//! The runtime without the HTML engine, which export takes for a game that has no pages.

fn main() -> std::process::ExitCode {
    diorama_runtime::main(None)
}
