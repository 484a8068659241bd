fn main() -> Result<(), Box<dyn std::error::Error>> {
    diorama_notices::write()
}
