//! The one build that source and dependencies are read for, on every host: a debug build for 64-bit Linux.

use cargo_metadata::cargo_platform::Cfg;

pub(super) const TRIPLE: &str = "x86_64-unknown-linux-gnu";

/// What `rustc --print cfg` prints for [`TRIPLE`].
const OPTIONS: &str = r#"debug_assertions panic="unwind" target_abi="" target_arch="x86_64" target_endian="little"
    target_env="gnu" target_family="unix" target_feature="fxsr" target_feature="sse" target_feature="sse2"
    target_has_atomic="16" target_has_atomic="32" target_has_atomic="64" target_has_atomic="8" target_has_atomic="ptr"
    target_os="linux" target_pointer_width="64" target_vendor="unknown" unix"#;

pub(super) fn options() -> impl Iterator<Item = Cfg> {
    OPTIONS.split_whitespace().filter_map(|option| option.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_are_those_of_rustc() {
        let rustc = std::process::Command::new("rustc").args(["--print", "cfg", "--target", TRIPLE]).output().unwrap();
        let printed = String::from_utf8(rustc.stdout).unwrap();
        let printed: Vec<Cfg> = printed.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(Vec::from_iter(options()), printed);
    }
}
