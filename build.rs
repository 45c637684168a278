//! With `SCHEMAWRIGHT_SPLIT` set, the page is built so that `web/split.mjs` can cut each kind's editor out of it.

fn main() {
    println!("cargo::rerun-if-env-changed=SCHEMAWRIGHT_SPLIT");
    println!("cargo::rustc-check-cfg=cfg(split)");
    if std::env::var_os("SCHEMAWRIGHT_SPLIT").is_some() {
        println!("cargo::rustc-cfg=split");
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
}
