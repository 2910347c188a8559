fn main() {
    // The migrations are embedded by a macro, which cannot tell Cargo about the folder.
    println!("cargo::rerun-if-changed=migrations");
}
