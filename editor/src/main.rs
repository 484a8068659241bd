fn main() -> std::process::ExitCode {
    diorama_editor::cli::main()
}
