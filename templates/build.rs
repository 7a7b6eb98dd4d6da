//! Lists the files that `src/terraform.rs` embeds, so that a new Go file or template needs no other edit.

use std::io::Result;
use std::path::Path;

fn main() -> Result<()> {
    write_list("templates.rs", "terraform", |path| path.ends_with(".j2"))?;
    write_list("runtime.rs", "go/internal", |path| path.ends_with(".go") && !path.ends_with("_test.go"))
}

/// Writes a slice of the wanted files below `dir`, each as its path within `dir` and its text.
fn write_list(name: &str, dir: &str, is_wanted: fn(&str) -> bool) -> Result<()> {
    println!("cargo::rerun-if-changed={dir}");
    let mut paths = files_below(Path::new(dir), "")?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    let entry = |path| format!(r#"("{path}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/{dir}/{path}"))),"#);
    let entries: String = paths.iter().map(entry).collect();
    let out_dir = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR for a build script");
    std::fs::write(Path::new(&out_dir).join(name), format!("&[{entries}]"))
}

fn files_below(dir: &Path, prefix: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in dir.read_dir()? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            paths.extend(files_below(&entry.path(), &format!("{path}/"))?);
        } else {
            paths.push(path);
        }
    }
    Ok(paths)
}
