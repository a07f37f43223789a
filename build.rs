fn main() {
    // The binary embeds this folder, and cargo wouldn't notice a file being added to it.
    println!("cargo::rerun-if-changed=rules");
}
