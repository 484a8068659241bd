pub fn open(_: Option<std::path::PathBuf>, _: Option<String>) -> diorama_commands::Result<()> {
    Ok(())
}
