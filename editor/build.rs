fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The embedded manual must notice new pages too.
    println!("cargo::rerun-if-changed=../docs");
    diorama_notices::write()
}
