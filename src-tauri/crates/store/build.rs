fn main() {
    // `sqlx::migrate!` embeds the directory, and Cargo would not notice a new file in it.
    println!("cargo::rerun-if-changed=../../../migrations");
}
